"""A Captain's team that a test drives by hand."""

from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.scenario.team import Team
from pytest_agentteams.yamlfile import Document


def scenario_of(*, by_hand=False, **keys):
    data = {"host": "captain", "styles": ["quality-gates"], **keys}
    return build("test", Document(data), Settings(), by_hand=by_hand)


class Crew(Team):
    def __init__(self, *members, approval="Approved.", **keys):
        scenario = scenario_of(by_hand=True, **keys)
        super().__init__(scenario, scenario.hosts[0])
        if approval:
            self.ask("lead", "May the team start?")
            self.prompt(approval)
        for name in members:
            assert self.spawn(name).ok

    def spawn(self, role, by="lead", **more):
        entry = {"TypeName": "self", "Role": role, "Prompt": "Stand by.", **more}
        return self.call(by, "invoke_subagent", Subagents=[entry])

    def create(self, kind="implementation", **terms):
        return self.call("lead", "create_task", subject="Work", kind=kind, **terms).result[
            "task_id"
        ]

    def task(self, task):
        return self.call("lead", "status", task_id=task).result["tasks"][0]

    def update(self, by, task, status, **more):
        args = {"task_id": task, "status": status, "attempt_id": self.task(task)["attempt_id"]}
        return self.call(by, "update_task", args | more)

    def start(self, by, task):
        assert self.call(by, "claim_task", task_id=task).ok
        assert self.update(by, task, "in_progress").ok
        return task

    def finish(self, by, task, status="completed", **evidence):
        assert self.update(by, self.start(by, task), status, **evidence).ok
        return task

    def write(self, by, path, text="new"):
        assert self.call(by, "write_to_file", TargetFile=path, CodeContent=text, Overwrite=True).ok

    def fired(self, rule):
        return len(self.judge().found(rule))
