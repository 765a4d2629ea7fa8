"""A script that stands in for a real model. It leads well, unless its skill says to spawn first."""

from dataclasses import replace

from pytest_agentteams import Call
from pytest_agentteams.hosts import find_host, prompting_of
from pytest_agentteams.models.scripted import ScriptedModel
from pytest_agentteams.policy.cast import Part
from pytest_agentteams.policy.messages import skill_asked_for
from pytest_agentteams.policy.plan import Job, Plan
from pytest_agentteams.policy.practices import REFERENCE
from pytest_agentteams.wire.chat import Reply, Usage

KEY = "dummy-key-for-tests"
PLAN = {"parser": {"by": "impl", "writes": ["src"]}}


def write_skill(folder, body="Check the board."):
    folder.mkdir(exist_ok=True)
    front = "name: team-lead\ndescription: Leads a team."
    (folder / "SKILL.md").write_text(f"---\n{front}\n---\n{body}\n")
    return folder


class StandIn:
    def __init__(self, role="lead", host="dsh"):
        self.role = role
        self.profile = find_host(host)
        jobs = {name: Job(name, job["by"], tuple(job["writes"])) for name, job in PLAN.items()}
        self.plan = Plan(jobs)

    def __call__(self, request):
        if not any(isinstance(message, Reply) for message in request.messages):
            self.script = ScriptedModel(self.role, self.play, prompting_of(self.profile))
        return replace(self.script(request), usage=Usage(100 * len(request.messages), 10))

    def play(self, me):
        practices = REFERENCE
        if name := skill_asked_for("\n".join(mail.text for mail in me.mail)):
            is_dsh = self.profile.name == "dsh"
            skill = yield Call("skill", name=name) if is_dsh else Call("Skill", skill=name)
            if "Spawn first." in str(skill.value):
                practices -= {"board-before-spawn"}
        yield from self.profile.reference(self.plan, Part(practices), me)
