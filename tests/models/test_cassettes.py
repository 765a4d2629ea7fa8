import json
import shutil
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from lab import summary
from stand_in import KEY, StandIn, write_skill

from pytest_agentteams import Call, InputError
from pytest_agentteams.hosts import find_host, prompting_of
from pytest_agentteams.models import cassette
from pytest_agentteams.models.api import _without
from pytest_agentteams.models.player import Player
from pytest_agentteams.models.scripted import listed
from pytest_agentteams.policy import messages
from pytest_agentteams.wire.chat import Reply, Usage


def test_a_cassette_has_nothing_volatile(lab):
    lab.run(record=True)
    first, stand_in = lab.cassette.read_text(), StandIn()
    lab.cassette.unlink()

    def with_other_ids(request):
        reply = stand_in(request)
        return replace(
            reply, calls=[replace(call, id=f"t{time.time_ns()}") for call in reply.calls]
        )

    lab.decide = with_other_ids
    lab.run(record=True)
    assert lab.cassette.read_text() == first


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"keys": {"files": {"a": ""}}}, "the scenario's files was added"),
        ({"keys": {"plan": {"job": {"by": "b"}}}}, "the scenario's plan changed"),
        ({"keys": {"team": {"impl": "crasher"}}}, "the scenario's team was added"),
        ({"skill": ()}, "SKILL.md of the skill team-lead was removed"),
        ({"model": "openai:other"}, "the model changed"),
        ({"trials": 2}, "ends after trial 1"),
    ],
)
def test_a_stale_cassette_says_what_changed(lab, change, named):
    lab.run(record=True)
    asked = len(lab.requests)
    with pytest.raises(InputError, match=named):
        lab.run(**change)
    assert len(lab.requests) == asked


def test_changed_skill_text_is_named_and_new_rules_apply(lab):
    lab.run(record=True)
    assert lab.run(keys={"title": "New", "expect": {"outcome": "stalled"}}).verdict == "fail"
    write_skill(lab.skill, "Never check.")
    with pytest.raises(InputError, match=r"recorded, SKILL\.md of the skill team-lead changed;"):
        lab.run()


def test_a_host_s_config_is_part_of_the_match(lab):
    lab.decide = listed(["Done."])
    lab.run(record=True, skill=(), keys={"host": "captain", "config": {"approval": "Yes."}})
    with pytest.raises(InputError, match="the scenario's config changed"):
        lab.run(skill=(), keys={"host": "captain", "config": {"approval": "No."}})


def test_a_changed_fake_is_noticed(lab):
    def worker(me, words):
        yield Call("send_message", target="lead", message=words)

    lab.run(record=True, keys={"team": {"impl": partial(worker, words="Yes")}})
    with pytest.raises(InputError, match=r"in trial 1, at reply \d+, the model now gets"):
        lab.run(keys={"team": {"impl": partial(worker, words="No")}})


def test_finished_trials_survive_an_interruption(lab, monkeypatch):
    play, started = Player.play, []

    def interrupted(self, me):
        started.append(self)
        if len(started) == 3:
            raise KeyboardInterrupt
        return play(self, me)

    monkeypatch.setattr(Player, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        lab.run(record=True, trials=3)
    resumed = summary(lab.run(record=True, trials=3))
    assert (resumed["passes"], resumed["live"]) == (3, 1)


def test_files_as_people_save_them(lab):
    lab.decide = listed([Call("write", file_path="caf\xe9", content="\u2028\r\n"), "Voil\xe0."])
    events, text = repr(lab.run(record=True).events), lab.cassette.read_text("utf-8")
    skill = lab.skill / "SKILL.md"
    skill.write_text("\ufeff" + skill.read_text(), "utf-8", newline="\r\n")
    lab.cassette = lab.folder / "my cassettes" / "caf\xe9 1.json"
    lab.cassette.parent.mkdir()
    for saved in (
        "\ufeff" + text.replace("\n", "\r\n"),
        "\n" + text.replace("\n", "\n\n"),
        json.dumps(json.loads(text)),
        json.dumps(json.loads(text), indent="\t", sort_keys=True),
    ):
        lab.cassette.write_bytes(saved.encode())
        assert repr(lab.run().events) == events


def with_reply(reply):
    return json.dumps({"version": 1, "recorded_for": {}, "trials": [[reply]]})


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (None, "there is no cassette; record it with --agentteams-record"),
        ("\n", "is empty"),
        ("{\n<<<<<<< HEAD\n=======\n", r"run\.json:2: the cassette has a merge conflict"),
        ('{"version": 1,\n"trials": [\n[\n{"shown": "ab', r"json:4: the cassette is cut short"),
        ('{"version": 1,\n"trials": [\n', "cut short"),
        ('{"version": 1,\n"trials": [,\n]}', r"json:2: the cassette is not JSON \(Expecting"),
        ('{"version": 3, "replies": []}', "format version 3, and we read up to 2; upgrade"),
        ("[]", "this is no cassette"),
        (with_reply({"txet": ""}), r"damaged at trials\.0\.replies\.0\.txet \(Extra"),
        (with_reply({"shown": "", "tokens": [-1, 1]}), r"damaged at trials\.0\.replies\.0\.tokens"),
        pytest.param("[" * 100_000, "nesting too deep", id="deep"),
        pytest.param("9" * 5000, "number too long", id="long"),
    ],
)
def test_an_unusable_cassette_fails(lab, text, problem):
    if text:
        lab.cassette.write_text(text)
    with pytest.raises(InputError, match=problem):
        lab.run(record=bool(text))
    assert lab.requests == []


def test_no_cassette_is_written_that_could_not_be_read(lab, monkeypatch):
    lab.run(record=True)
    monkeypatch.setattr(cassette, "MAX_SIZE", lab.cassette.stat().st_size)
    with pytest.raises(InputError, match="trial 2 would take the cassette over the limit"):
        lab.run(record=True, trials=2)
    assert lab.run().verdict == "pass"


def test_a_key_that_the_server_repeats_is_not_recorded(lab, provider):
    lab.provider, lab.decide = provider.name, listed([Call("grep", pattern=KEY), f"Bad {KEY}"])
    lab.run(record=True)
    assert KEY not in lab.cassette.read_text()
    assert lab.cassette.read_text().count("[key]") == 2


@pytest.mark.parametrize("spelt", ["sk/a+1", r"sk\/a\u002B1", r"sk\\\/a\\u002b1"])
def test_a_key_is_masked_however_json_spells_it(spelt):
    assert _without(["sk/a+1"], f'"Bad {spelt}."') == '"Bad [key]."'


def test_a_placeholder_key_leaves_replies_whole(lab, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    lab.decide = listed(["There is none."])
    lab.run(record=True)
    assert "There is none." in lab.cassette.read_text()


def test_token_counts_that_make_no_sense_are_estimated(lab):
    lab.decide = listed([Reply("Done.", usage=Usage(-1, 10**30))])
    assert lab.run(record=True).trial.usage.output == lab.run().trial.usage.output == 2


def reword_everything(monkeypatch, host):
    """As an upgrade might: the prompts, the tools, the results and the wrapping of mail."""
    profile = find_host(host)
    prompting = type(prompting_of(profile))
    for method in ("system", "show_mail", "show_result"):
        monkeypatch.setattr(prompting, method, lambda *args: "Reworded.")
    monkeypatch.setattr("pytest_agentteams.models.prepared.briefing", lambda *args: "Reworded.")
    monkeypatch.setattr("pytest_agentteams.models.prepared.tool_specs", lambda catalogue: [])


@pytest.mark.parametrize("host", ["dsh", "claude-code"])
def test_our_rewording_voids_no_cassette(lab, monkeypatch, host):
    lab.decide = StandIn(host=host)
    recorded = lab.run(record=True, keys={"host": host})
    reword_everything(monkeypatch, host)
    monkeypatch.setattr(messages, "_CHANGED", "I wrote ")  # in the scripted teammate's report
    replayed = lab.run(keys={"host": host})
    assert (replayed.verdict, replayed.steps) == ("pass", recorded.steps)


def test_a_change_to_the_user_s_own_fake_voids_it(lab):
    fake = lab.folder / "fakes" / "mine.yaml"
    fake.parent.mkdir()
    fake.write_text("role: teammate\nslips: [drift]\n")
    lab.run(record=True, keys={"team": {"impl": "mine"}})
    fake.write_text("role: teammate\nslips: [skip-work]\n")
    with pytest.raises(InputError, match="recorded, a fake changed;"):
        lab.run(keys={"team": {"impl": "mine"}})


def with_format_1(lab, name):
    """These were written by the last release that had that format."""
    lab.provider, host, role = name.split(".")
    shutil.copy(Path(__file__).parent / "format_1" / f"{name}.json", lab.cassette)
    keys = {"host": host, "files": {"src/a.py": ""}, "faults": ["model-error"]}
    if role == "lead":
        keys["team"] = {"impl": {"fake": "false-done", "times": 1}}
    lab.decide = StandIn(role, host)
    return {"keys": keys, "role": role}


@pytest.mark.parametrize(
    "name", ["openai.dsh.lead", "anthropic.claude-code.lead", "anthropic.claude-code.impl"]
)
def test_format_1_replays_whatever_we_reword(lab, monkeypatch, name):
    given = with_format_1(lab, name)
    stored = json.loads(lab.cassette.read_text())
    reword_everything(monkeypatch, given["keys"]["host"])
    result = summary(lab.run(trials=2, **given))
    assert (result["passes"], result["calls"]) == (2, sum(map(len, stored["trials"])))
    write_skill(lab.skill, "Never check.")
    with pytest.raises(InputError, match=r"recorded, SKILL\.md of the skill [\w-]+ changed;"):
        lab.run(**given)


def test_format_1_keeps_its_trials_when_more_are_added(lab):
    given = with_format_1(lab, "openai.dsh.lead")
    assert summary(lab.run(record=True, trials=3, **given))["live"] == 1
    assert [trial.seed for trial in lab.run(trials=3, **given).series.trials] == [None, None, 2]
