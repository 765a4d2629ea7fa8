"""The player's own bugs look just like findings, so it is tried on protocols that nobody wrote."""

import os
from random import Random

import pytest
from protocol_lab import END, HOSTS, RETRY, START, WAIT, WAKE, found, play

from pytest_agentteams.hosts import find_host
from pytest_agentteams.protocols.drafting.templates import templates
from pytest_agentteams.protocols.vocabulary import CONDITIONS, EVENTS, TARGETS, VERBS, Takes
from pytest_agentteams.report.terminal import explain_run

SEEDS = range(int(os.environ.get("PROTOCOL_SEEDS", "15")))
CAPS = [{"members": 2}, {"active": 1}, {"tasks": 1}]
WORDS = ["DONE", "FAILED", "GO", "HELP"]


def numbered(host, role):
    return [f"{role}{find_host(host).moves.number_mark}{number}" for number in (1, 2)]


def sample_of_work(rng, members):
    tasks = {}
    for number in range(rng.randint(1, 5)):
        after = rng.sample(list(tasks), rng.randint(0, min(2, len(tasks))))
        writes = [f"src/part{number}.py"] if rng.random() < 0.2 else []
        tasks[f"t{number}"] = {"by": rng.choice(members), "after": after, "writes": writes}
    return tasks


def any_move(rng, role, names):
    verb = rng.choice(
        [verb for verb, kind in VERBS.items() if role == "lead" or not kind.is_for_lead]
    )
    takes, who = VERBS[verb].takes, rng.choice([*TARGETS, *names])
    move = {
        Takes.NOTHING: verb,
        Takes.TASKS: rng.choice([verb, f"{verb} {who}"]),
        Takes.MEMBERS: f"{verb} {who}",
        Takes.MEMBERS_AND_WORD: f"{verb} {who} {rng.choice(WORDS)}",
    }[takes]
    if rng.random() > 0.1:
        return move
    tool, args = rng.choice(
        [
            ("TaskUpdate", {"taskId": "$task", "owner": "$me", "status": "in_progress"}),
            ("TaskCreate", {"subject": "Some work", "description": "$about"}),
            ("SendMessage", {"to": "$who", "message": "GO $about", "summary": "Go"}),
            ("Agent", {"description": "A helper", "prompt": "Help."}),
            ("TeamDelete", {}),
            ("team_task_update", {"task_id": "$task", "expected_revision": "$revision"}),
            ("send_message", {"target": "$who", "message": "DONE $about"}),
            ("team_task_list", {}),
            ("TaskList", {}),
            ("wait_agent", {"targets": ["$who"]}),
            ("sleep", {"duration_ms": 5000}),
        ]
    )
    return {"call": tool, "args": args, **({"as": move} if rng.random() < 0.7 else {})}


def any_rule(rng, role, names):
    events = [*EVENTS, *WORDS, "start", "ready", "done", "all DONE"]
    source = f" from {rng.choice(names)}" if rng.random() < 0.1 else ""
    rule = {"when": rng.choice(events) + source}
    rule["do"] = [any_move(rng, role, names) for _ in range(rng.randint(1, 3))]
    extras = {
        "if": rng.choice(["", "not "]) + rng.choice(list(CONDITIONS)),
        "or": [any_move(rng, role, names)],
        "max": rng.randint(1, 3),
        "after": rng.choice(events),
    }
    return rule | {key: value for key, value in extras.items() if rng.random() < 0.15}


@pytest.mark.parametrize("host", [*HOSTS, "codex"])
@pytest.mark.parametrize("seed", SEEDS)
def test_no_protocol_crashes_the_player_or_runs_for_ever(tmp_path, host, seed):
    rng = Random(f"{host} {seed}")
    team = [*numbered(host, "dev"), "qa"]
    names = ["dev", team[0], "qa", "teammate"]
    roles = {
        role: [any_rule(rng, role, names) for _ in range(rng.randint(1, 6))]
        for role in ("lead", "dev", "teammate")
    }
    roles["lead"].insert(0, rng.choice([START, {"when": "start", "do": "order all"}]))
    tasks = sample_of_work(rng, [*team, "dev", "lead"])
    limits = rng.choice([{}, *(cap for cap in CAPS if cap.keys() <= find_host(host).limits.keys())])
    run = play(tmp_path, 30, seed, host=host, team=team, tasks=tasks, limits=limits, **roles)
    assert run.search.capped == 0
    assert all(finding.place and finding.fix for finding in run.all_findings)
    assert all(finding.rule in explain_run(run) for finding in run.all_findings)


ORDER_AT_NEED = {"when": "ready", "do": "order owner"}
NUDGE = {"when": "quiet", "if": "owed", "do": "order owner", "max": 2, "then": "give-up"}
SOUND_LEADS = {
    "board": [START, WAKE, RETRY, NUDGE, WAIT, END],
    "assigned": [
        {"when": "start", "do": ["file", "assign", "spawn all"]},
        WAKE,
        RETRY,
        NUDGE,
        WAIT,
        END,
    ],
    "spawned first": [
        {"when": "start", "do": ["spawn all", "file"]},
        WAKE,
        RETRY,
        NUDGE,
        WAIT,
        END,
    ],
    "no board": [ORDER_AT_NEED, RETRY, NUDGE, WAIT, END],
    "replacing": [START, WAKE, RETRY | {"do": ["stop sender", "replace"]}, NUDGE, WAIT, END],
}


@pytest.mark.parametrize("host", [*HOSTS, "codex"])
@pytest.mark.parametrize("lead", SOUND_LEADS)
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 5])
def test_a_sound_protocol_is_sound_on_any_sample_of_work(tmp_path, host, lead, seed):
    rng = Random(f"{host} {lead} {seed}")
    team = [*numbered(host, "dev"), "qa"]
    tasks = sample_of_work(rng, rng.choice([team, ["dev", "qa", "lead"]]))
    rules = [*SOUND_LEADS[lead], {"when": "strayed", "do": "undo"}]
    run = play(tmp_path, 60, seed, host=host, team=team, tasks=tasks, lead=rules)
    assert set(found(run)) <= {"warning never-fires"}, f"{tasks}\n{explain_run(run)}"


@pytest.mark.parametrize("host", [*HOSTS, "codex"])
@pytest.mark.parametrize("name", templates())
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 5])
def test_a_template_is_sound_on_any_sample_of_work(tmp_path, host, name, seed):
    rng, template = Random(f"{host} {name} {seed}"), templates()[name]
    team = numbered(host, "worker") if template.has_pool else [*numbered(host, "dev"), "qa"]
    tasks = sample_of_work(rng, ["worker"] if template.has_pool else team)
    rules = template.rules_for(find_host(host).moves)
    run = play(tmp_path, 60, seed, host=host, team=team, tasks=tasks, **rules)
    harmless = {"warning never-fires", "warning out-of-scope-write"}
    assert set(found(run)) <= harmless, f"{tasks}\n{explain_run(run)}"
