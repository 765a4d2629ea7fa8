import json
import time
from dataclasses import replace
from functools import partial

import pytest
from lab import summary
from stand_in import KEY, StandIn, write_skill

from pytest_agentteams import Call, InputError
from pytest_agentteams.models import cassette
from pytest_agentteams.models.client import _without
from pytest_agentteams.models.player import Player
from pytest_agentteams.models.scripted import listed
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


def test_changed_skill_text_and_tools_are_named_and_new_rules_apply(lab):
    profile = lab.run(record=True).profile
    assert lab.run(keys={"title": "New", "expect": {"outcome": "stalled"}}).verdict == "fail"
    tools = {name: tool for name, tool in profile.catalogue.tools.items() if name != "grep"}
    with pytest.raises(InputError, match="recorded, the tool catalogue changed;"):
        lab.run(profile=replace(profile, catalogue=replace(profile.catalogue, tools=tools)))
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
    with pytest.raises(InputError, match=r"in trial 1, at reply \d+, the model is now shown other"):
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
        ('{"version": 2, "replies": []}', "format version 2, and we read 1; upgrade"),
        ("[]", "this is no cassette"),
        (with_reply({"tokens": [1, 1]}), r"damaged at trials\.0\.0\.shown \(Field required"),
        (with_reply({"shown": "", "tokens": [-1, 1]}), r"damaged at trials\.0\.0\.tokens"),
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


def test_a_replay_does_not_send_the_conversation_again_and_again(lab, monkeypatch):
    lab.decide = listed([*[Call("list_agents")] * 20, "Done."])
    lab.run(record=True)
    sizes, play = [], cassette.RecordedTrial.__call__

    def measured(recorded, request):
        sizes.append(len(request.messages))
        return play(recorded, request)

    monkeypatch.setattr(cassette.RecordedTrial, "__call__", measured)
    lab.run()
    assert sizes[1:] == [1] * 20
