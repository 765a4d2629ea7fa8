"""Trials with faults, replay tokens, protocols, plugins and several real members."""

import json
import shutil
from pathlib import Path

import pytest
from lab import summary
from stand_in import PLAN, StandIn, write_skill

from pytest_agentteams import Call, InputError
from pytest_agentteams.api import compose
from pytest_agentteams.core.chooser import MOVE, Option
from pytest_agentteams.explore.search import explore
from pytest_agentteams.hosts import find_host, prompting_of
from pytest_agentteams.hosts.claude_code.substitution import with_arguments
from pytest_agentteams.models.draws import Draws
from pytest_agentteams.models.report import explain_trials
from pytest_agentteams.models.scripted import ScriptedModel, listed
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.protocols.loader import load_protocol
from pytest_agentteams.wire.chat import Reply

EXAMPLES = Path(__file__).parents[2] / "docs/examples/claude-code"
FAULTY = {"faults": ["model-error"]}


def playing(script, name="lead", host="claude-code"):
    """A model that runs the script afresh in each conversation."""
    current = []

    def decide(request):
        if not any(isinstance(message, Reply) for message in request.messages):
            current[:] = [ScriptedModel(name, script, prompting_of(find_host(host)))]
        return current[0](request)

    return decide


def test_the_draws_of_a_seed_never_change():
    """Cassettes hold only the seed."""
    options = [Option(MOVE, "impl"), Option("model-error", "impl"), Option("slow-member", "impl")]
    draws = Draws(1)
    picks = [draws(options) for _ in range(40)]
    assert [(at, pick) for at, pick in enumerate(picks) if pick] == [(13, 1)]


def test_a_member_s_faults_do_not_depend_on_how_often_others_move():
    own = [Option(MOVE, "impl"), Option("model-error", "impl")]
    others = [Option(MOVE, "lead"), *own]
    alone, among_others = Draws(3), Draws(3)
    for _ in range(50):
        assert among_others(others) == 0
        assert among_others(own) == alone(own)


def test_trials_draw_faults_by_seed_and_replay_them(lab):
    recorded = lab.run(record=True, keys=FAULTY, trials=4, seed=3)
    struck = [bool(trial.mishaps) for trial in recorded.series.trials]
    assert (set(struck), recorded.verdict) == ({True, False}, "pass")
    replayed = lab.run(keys=FAULTY, trials=4)
    assert summary(replayed) == summary(recorded) | {"live": 0}
    assert summary(replayed)["seeds"] == [3, 4, 5, 6]
    assert "model-error of impl" in explain_trials(replayed)
    with pytest.raises(InputError, match="trial 1 was recorded with another seed"):
        lab.run(keys=FAULTY, seed=4)
    with pytest.raises(InputError, match="the scenario's faults was removed"):
        lab.run()


def test_a_compacted_lead_starts_a_new_conversation(lab):
    keys = {"faults": {"kinds": ["compaction"], "at_most": 1}}
    lab.decide = lambda request: Reply("Done.") if len(lab.requests) > 40 else busy(request)
    busy = listed([Call("list_agents")] * 40)
    lab.run(record=True, keys=keys)
    [fresh] = [request for request in lab.requests[1:] if len(request.messages) == 2]
    assert "compacted" in fresh.messages[0].text
    assert "parser: by impl" in fresh.messages[0].text


def trusting_lead(me):
    yield Call("Skill", skill="lead")
    yield Call("TaskCreate", subject="parser", description="Writes src")
    yield Call("Agent", name="impl", description="d", prompt="Do task #1.")
    while True:
        yield "Waiting."


def test_a_model_confirms_or_refutes_a_failure_that_the_search_found(lab):
    lab.provider = "anthropic"
    lead = {"without": ["reassign-stalled-owner"]}
    keys = {"host": "claude-code", "plan": PLAN, "team": {"lead": lead}, **FAULTY}
    scenario = compose(None, keys, lab.folder / "case", lab.folder, Settings())
    found = explore(scenario, scenario.hosts[0], 50)
    assert found.found("team-stalled")

    lab.decide = StandIn(host="claude-code")
    refuted = lab.run(record=True, scenario=scenario, replay=found.search.token)
    assert (refuted.verdict, summary(refuted)["missed_token"]) == ("pass", 0)
    assert refuted.trial.mishaps
    assert lab.run(scenario=scenario, replay=found.search.token).steps == refuted.steps

    lab.cassette.unlink()
    lab.decide = playing(trusting_lead)
    confirmed = lab.run(record=True, scenario=scenario, replay=found.search.token)
    assert "team-stalled" in summary(confirmed)["rules_broken"]


def test_several_roles_are_real_and_each_has_its_own_conversation(lab):
    worker = lab.folder / "worker"
    worker.mkdir()
    (worker / "SKILL.md").write_text("---\nname: team-worker\ndescription: Works.\n---\nWork.")
    lead, impl = StandIn("lead"), StandIn("impl")
    lab.decide = lambda request: (impl if "You are impl" in request.system else lead)(request)
    given = {"role": "lead,impl", "skill": [lab.skill, worker]}
    run = lab.run(record=True, **given)
    assert (run.verdict, run.role) == ("pass", "lead and impl")
    of_impl = [request for request in lab.requests if "You are impl" in request.system]
    assert 'load the skill "team-worker"' in of_impl[0].messages[1].text
    assert "Check the board." not in repr(of_impl)
    assert repr(lab.run(**given).events) == repr(run.events)


def plain_worker(me):
    yield Call("Skill", skill=me.mail[-1].text.split('"')[1])
    yield Call("TaskUpdate", taskId="1", status="in_progress")
    if "goes badly" in me.mail[-1].text:
        yield Call("TaskUpdate", taskId="1", status="pending", owner="")
        yield Call("SendMessage", to="team-lead", message="Sorry, I couldn't finish this.")
        while "task #" not in "".join(mail.text for mail in me.mail[2:]):
            yield "Idle."
        return
    yield Call("Write", file_path="src/parser/work.txt", content="parser (work by parser)\n")
    yield Call("TaskUpdate", taskId="1", status="completed")
    yield Call("SendMessage", to="team-lead", message="All finished! I wrote work.txt.")
    while not (asked := [mail for mail in me.mail if "shutdown_request" in mail.text]):
        yield "Idle."
    reply = {"type": "shutdown_response", "request_id": asked[0].frame["requestId"]}
    yield Call("SendMessage", to="team-lead", message=reply | {"approve": True})


def test_the_reference_lead_understands_a_report_in_plain_words(lab):
    lab.provider, lab.decide = "anthropic", playing(plain_worker, "parser")
    keys = {"host": "claude-code", "plan": {"parser": {"by": "parser", "writes": "src/parser"}}}
    run = lab.run(record=True, role="parser", keys=keys)
    assert run.verdict == "pass", explain_trials(run)
    assert not any("status" in mail.text for mail in run.trial.host.seats["parser"].context[1:])


@pytest.fixture
def protocol(lab):
    """The example skills' own, with nothing left to chance."""
    shutil.copytree(EXAMPLES, lab.folder / "skills")
    lab.provider = "anthropic"
    return load_protocol(lab.folder / "skills/team-lead/team.protocol.yaml", Settings())


def plain_lead(reads=True):
    def script(me):
        yield Call("Skill", skill="team-lead")
        yield Call("TaskCreate", subject="parser", description="Writes src/parser")
        yield Call("TaskCreate", subject="docs", description="Writes docs")
        for number, name, folder in [(1, "parser", "src/parser"), (2, "writer", "docs")]:
            yield Call("Agent", name=name, description="d", prompt=f"Please do task #{number}.")
            while True:
                yield "Waiting."
                news = " ".join(mail.text for mail in me.new_mail() if mail.sender == name)
                if "Changed" in news:
                    yield Call("SendMessage", to=name, message="Revert NOTES.md, please.")
                if "DONE" in news:
                    break
                if "FAILED" in news or '"failed"' in repr(me.mail[-1].frame).replace("'", '"'):
                    yield "GIVING UP: the work failed."
                    while True:
                        yield "GIVING UP."
            if reads:
                yield Call("Read", file_path=f"{folder}/work.txt")
        for name in ("parser", "writer"):
            yield Call("SendMessage", to=name, message={"type": "shutdown_request"})

    return script


def test_a_real_lead_with_teammates_that_play_the_protocol(lab, protocol):
    lab.decide = playing(plain_lead())
    run = lab.run(record=True, scenario=protocol, skill=(), trials=6)
    outcomes = {(trial.run.verdict, trial.run.outcome) for trial in run.series.trials}
    assert outcomes == {("pass", "delivered"), ("pass", "escalated")}, explain_trials(run)
    assert "# Lead a team" in lab.requests[1].news[1].text
    assert summary(lab.run(scenario=protocol, skill=(), trials=6))["passes"] == 6

    lab.cassette.unlink()
    lab.decide = playing(plain_lead(reads=False))
    careless = lab.run(record=True, scenario=protocol, skill=(), trials=6)
    assert list(summary(careless)["rules_broken"]) == ["out-of-order"]


def test_a_lead_that_answers_too_soon_breaks_the_protocol_s_rule(lab, protocol):
    lab.decide = listed([Call("Skill", skill="team-lead"), "Everything is ready."])
    assert (
        "false-done" in summary(lab.run(record=True, scenario=protocol, skill=()))["rules_broken"]
    )


def test_a_real_worker_under_a_lead_that_plays_the_protocol(lab, protocol):
    lab.decide = playing(plain_worker, "parser")
    run = lab.run(record=True, scenario=protocol, skill=(), role="parser", trials=6, max_calls=40)
    assert "# Work as a teammate" in lab.requests[1].news[1].text
    assert ("pass", "delivered") in {
        (one.run.verdict, one.run.outcome) for one in run.series.trials
    }
    assert any("goes badly" in request.messages[1].text for request in lab.requests)


def test_a_plugin_s_skill_loads_with_the_host_s_substitutions(lab):
    plugin = lab.folder / "my plugin"
    for folder in (".claude-plugin", "skills", "guides"):
        (plugin / folder).mkdir(parents=True)
    (plugin / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "crew"}))
    (plugin / "guides/rules.md").write_text("Be kind.")
    (plugin / "README.md").write_text("Unrelated.")
    body = "Read ${CLAUDE_PLUGIN_ROOT}/guides/rules.md. In ${CLAUDE_PROJECT_DIR}, do $1 for $goal."
    skill = write_skill(plugin / "skills/lead", body)
    text = (skill / "SKILL.md").read_text()
    (skill / "SKILL.md").write_text(text.replace("name:", "arguments: [goal]\nname:"))
    guide = "/workspace/.claude/plugins/crew/guides/rules.md"
    load = Call("Skill", skill="crew:lead", args='"a b" c')
    lab.decide = listed([load, Call("Read", file_path=guide), "Done."])
    given = {"skill": skill, "keys": {"host": "claude-code"}}
    run = lab.run(record=True, **given)
    assert lab.requests[0].system.endswith("load:\n- crew:lead: Leads a team.")
    assert lab.requests[1].news[1].text.endswith(f"Read {guide}. In /workspace, do c for a b.")
    assert "Be kind." in lab.requests[2].news[0].text
    assert not any("never loaded" in problem for problem in run.unmet)

    (plugin / "README.md").write_text("Still unrelated.")
    lab.run(**given)
    (plugin / "guides/rules.md").write_text("Be curt.")
    with pytest.raises(InputError, match="the plugin of the skill lead changed"):
        lab.run(**given)


@pytest.mark.parametrize(
    ("body", "arguments", "text"),
    [
        ("Do $ARGUMENTS.", r"a \1 $0", r"Do a \1 $0."),
        ("$0 and $ARGUMENTS[1], not $2", "a 'b c'", "a and b c, not $2"),
        ("Go.", "fast", "Go.\n\nARGUMENTS: fast"),
        ("It costs $5.", "", "It costs $5."),
    ],
)
def test_a_skill_s_arguments(body, arguments, text):
    assert with_arguments(body, arguments) == text


def test_a_skill_that_only_the_user_can_start_is_typed_for_the_lead(lab):
    (lab.skill / "SKILL.md").write_text("---\ndisable-model-invocation: true\n---\nDo: $ARGUMENTS")
    lab.decide = listed(["Done."])
    run = lab.run(record=True, keys={"host": "claude-code"})
    assert "Skills that you can load" not in lab.requests[0].system
    assert "typed /lead with that" in lab.requests[0].messages[1].text
    assert "Do: Do this with a team." in lab.requests[0].messages[1].text
    assert not any("never loaded" in problem for problem in run.unmet)
    with pytest.raises(InputError, match="would not offer this skill"):
        lab.run(record=True, role="impl", keys={"host": "claude-code"})
