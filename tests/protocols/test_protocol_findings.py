"""Each kind of finding: when it is made, at what level, on which line, and what mends it."""

import re

import pytest
from protocol_lab import (
    CHAIN,
    END,
    HOSTS,
    RETRY,
    REVIEWED,
    SOUND_LEAD,
    START,
    WAIT,
    WAKE,
    found,
    play,
    the,
)

from pytest_agentteams.errors import InputError
from pytest_agentteams.report.terminal import explain_run
from pytest_agentteams.yamlfile import parse_yaml

CHECKER = [{"when": "ready", "do": ["claim", "review"]}]
REWORK = {"when": "REJECTED", "do": ["reopen impl", "order impl"]}
RECHECK = {"when": "DONE from impl", "do": "order checker"}
BOUND = {"max": 2, "then": "give-up"}


def line_of(finding):
    return finding.place.path.read_text().split("\n")[finding.place.line - 1]


def suggested(finding):
    return parse_yaml(re.search(r"\{when.*\}", finding.fix)[0])


@pytest.mark.parametrize("host", HOSTS)
def test_a_sound_team_has_no_finding(tmp_path, host):
    run = play(tmp_path, host=host, lead=SOUND_LEAD)
    assert (run.verdict, found(run)) == ("pass", [])


@pytest.mark.parametrize(
    ("missing", "event"), [(WAKE, "ready"), (RETRY, "FAILED"), (RETRY, "error")]
)
def test_a_gap_that_sense_fills_is_a_warning_and_its_suggestion_mends_it(tmp_path, missing, event):
    lead = [rule for rule in SOUND_LEAD if rule is not missing]
    run = play(tmp_path, host="claude-code", lead=lead)
    [gap] = [finding for finding in run.all_findings if f"`{event}`" in finding.message]
    assert (run.verdict, gap.rule, gap.severity) == ("pass", "team-stalled", "warning")
    (tmp_path / "SKILL.md").unlink()
    mended = play(tmp_path, host="claude-code", lead=[*lead, suggested(gap)])
    assert not [finding for finding in mended.all_findings if finding.cause == gap.cause]


def test_a_stall_that_the_skill_orders_is_an_error(tmp_path):
    promise = {"when": "quiet", "if": "owed", "do": "nothing", "says": "It advances by itself"}
    run = play(tmp_path, host="claude-code", lead=[START, promise, END])
    assert (run.verdict, run.outcome, found(run)) == ("fail", "stalled", ["error team-stalled"])
    assert line_of(run.errors[0]) == "It advances by itself."


def test_no_sense_helps_a_lead_that_sleeps_through_a_failure(tmp_path):
    greet = {"when": "start", "do": "tell all HELLO", "says": "Greet them"}
    run = play(tmp_path, lead=[START, greet, WAKE, RETRY, END])
    [stall] = run.errors
    assert (stall.cause, line_of(stall)) == ("lost wake", "Greet them.")
    (tmp_path / "SKILL.md").unlink()
    assert not play(tmp_path, lead=[START, greet, WAKE, RETRY, suggested(stall), END]).errors


def test_a_summary_after_the_shutdown_is_never_given(tmp_path):
    ending = [{"when": "all done", "do": "dismiss all"}, {"when": "all gone", "do": "finish"}]
    run = play(tmp_path, host="claude-code", lead=[START, WAKE, RETRY, *ending])
    assert [(error.rule, error.cause) for error in run.errors] == [
        ("team-stalled", "withheld mail")
    ]


def test_finishing_on_the_first_report_is_false(tmp_path):
    hasty = {"when": "DONE", "do": "finish", "says": "Report back at once"}
    error = the(play(tmp_path, lead=[START, WAKE, RETRY, WAIT, hasty]), "false-done")
    assert (error.severity, line_of(error)) == ("error", "Report back at once.")
    assert error.message == "the Lead finishes on `DONE`, though docs is not done"


def test_a_rejection_has_to_be_mended_but_need_not_be_reviewed_again(tmp_path):
    keys = {"tasks": REVIEWED, "checker": CHECKER}
    ignore = {"when": "REJECTED", "do": ["complete", "finish"]}
    run = play(tmp_path, lead=[*SOUND_LEAD, ignore], **keys)
    assert "parser was rejected and not mended" in the(run, "false-done").message
    (tmp_path / "SKILL.md").unlink()
    trust = {"when": "DONE from impl", "after": "REJECTED", "do": "finish"}
    assert not play(tmp_path, lead=[*SOUND_LEAD, REWORK, trust], **keys).found("false-done")


def test_work_from_the_prompt_starts_too_early(tmp_path):
    eager = [{"when": "start", "do": "work", "says": "Begin at once"}]
    error = the(
        play(tmp_path, host="claude-code", lead=SOUND_LEAD, teammate=eager), "blocked-start"
    )
    assert error.message == "writer starts docs before parser is done"
    assert line_of(error) == "Begin at once."


@pytest.mark.parametrize(("owner", "errors"), [({"owner": "$me"}, ["double-work"]), ({}, [])])
def test_a_claim_that_names_its_owner_can_succeed_twice(tmp_path, owner, errors):
    claim = {"call": "TaskUpdate", "args": {"taskId": "$task", "status": "in_progress", **owner}}
    worker = [{"when": "ready", "do": [claim | {"as": "claim"}, "work"]}]
    pool = {name: {"by": "worker"} for name in ("a", "b")}
    keys = {"host": "claude-code", "team": ["worker-1", "worker-2"], "tasks": pool}
    run = play(tmp_path, 400, lead=[START, RETRY, END], worker=worker, **keys)
    assert [error.rule for error in run.errors] == errors


@pytest.mark.parametrize(("bound", "findings"), [({}, ["warning endless-loop"]), (BOUND, [])])
def test_rework_needs_a_bound(tmp_path, bound, findings):
    rework = REWORK | bound | {"says": "Go round until it passes"}
    lead = [START, rework, RECHECK, RETRY, WAIT, END]
    run = play(tmp_path, tasks=REVIEWED, lead=lead, checker=CHECKER, faults=[])
    assert found(run) == findings
    assert all(line_of(loop) == "Go round until it passes." for loop in run.all_findings)


def test_a_high_bound_is_still_a_bound(tmp_path):
    patient = RETRY | {"max": 30}
    assert found(play(tmp_path, 60, lead=[START, WAKE, patient, WAIT, END])) == []


def test_a_deadline_that_nothing_can_keep_never_fires(tmp_path):
    watchdog = {"when": "silence", "do": "replace"}
    run = play(tmp_path, host="claude-code", lead=[*SOUND_LEAD, watchdog])
    assert "no wait that times out" in the(run, "never-fires").message
    assert not play(tmp_path, host="dsh", lead=[*SOUND_LEAD, watchdog]).found("never-fires")


@pytest.mark.parametrize(("fallback", "level"), [({"as": "dismiss all"}, "warning"), ({}, "error")])
def test_a_refused_call_is_an_error_only_without_a_fallback(tmp_path, fallback, level):
    ending = {"when": "all done", "do": ["finish", {"call": "TeamDelete", **fallback}]}
    run = play(tmp_path, host="claude-code", lead=[START, WAKE, RETRY, ending])
    assert found(run) == [f"{level} refused-call"]


def test_exact_calls_keep_the_books_of_the_moves_that_they_stand_for(tmp_path):
    spawn = {"name": "researcher", "description": "Reads", "prompt": "Study the code."}
    start = [
        {"call": "TeamCreate", "args": {"team_name": "mine"}},
        {"call": "TaskCreate", "args": {"subject": "Study", "description": "All"}, "as": "file"},
        {"call": "Agent", "args": spawn | {"team_name": "mine"}, "as": "spawn all"},
    ]
    report = {"to": "team-lead", "message": "All good", "summary": "Good"}
    done = ["complete", {"call": "SendMessage", "args": report, "as": "tell lead DONE"}]
    lead = [{"when": "start", "do": start}, WAKE, RETRY, END]
    run = play(tmp_path, host=HOSTS[2], lead=lead, teammate=[{"when": "done", "do": done}])
    assert found(run) == []
    assert [call.args["team_name"] for call in run.calls("lead TeamCreate")] == ["mine"]


def test_a_spawn_that_makes_a_subagent_leaves_its_task_open_on_the_board(tmp_path):
    nameless = {"call": "Agent", "args": {"description": "x", "prompt": "y"}, "as": "spawn all"}
    lead = [{"when": "start", "do": ["file", nameless]}, END]
    run = play(tmp_path, host="claude-code", lead=lead)
    assert run.calls("lead Agent")[0].result == {"status": "async_launched", "agentId": "impl"}
    assert "warning team-stalled" in found(run)


def test_a_team_whose_tasks_nobody_closes_gives_up_needlessly(tmp_path):
    teammate = [{"when": "done", "do": "tell lead BUILT"}]
    lead = [{"when": "ready", "do": "order owner"}, RETRY, WAIT, END]
    assert "warning needless-give-up" in found(play(tmp_path, lead=lead, teammate=teammate))


GATED = [
    {"when": "start", "do": "ask"},
    {"when": "yes", "do": ["file", "spawn all"]},
    WAKE | {"after": "yes"},
    RETRY,
    WAIT,
    END,
]


@pytest.mark.parametrize("order", [["yes", "work"], "yes before work", [["yes", "spawn impl"]]])
def test_the_humans_yes_comes_before_any_work(tmp_path, order):
    assert found(play(tmp_path, lead=GATED, expect={"order": order})) == []
    eager = [*GATED[:2], WAKE, *GATED[3:]]
    run = play(tmp_path, lead=eager, expect={"order": order})
    assert (run.verdict, line_of(the(run, "out-of-order"))) == ("fail", "Rule lead 3 applies.")


def test_a_stray_needs_a_passage_that_answers_it(tmp_path):
    tasks = CHAIN | {"parser": {"by": "impl", "writes": "src"}}
    run = play(tmp_path, tasks=tasks, lead=SOUND_LEAD)
    assert found(run) == ["warning out-of-scope-write"]
    (tmp_path / "SKILL.md").unlink()
    mended = [*SOUND_LEAD, suggested(run.all_findings[0])]
    assert found(play(tmp_path, tasks=tasks, lead=mended)) == []


def test_an_order_to_undo_a_stray_needs_a_passage_that_obeys_it(tmp_path):
    tasks = CHAIN | {"parser": {"by": "impl", "writes": "src"}}
    lead = [*SOUND_LEAD, {"when": "strayed", "do": "tell sender REVERT"}]
    [kept] = play(tmp_path, tasks=tasks, lead=lead).all_findings
    assert kept.message.endswith("no passage answers `REVERT`")
    (tmp_path / "SKILL.md").unlink()
    assert found(play(tmp_path, tasks=tasks, lead=lead, teammate=[suggested(kept)])) == []


def test_a_stale_revision_needs_a_retry(tmp_path):
    run = play(tmp_path, lead=[START, WAKE, RETRY, END], faults=["revision-bump"])
    assert "`stale`" in run.all_findings[0].message
    (tmp_path / "SKILL.md").unlink()
    retry = [{"when": "stale", "do": "retry"}]
    assert found(play(tmp_path, lead=SOUND_LEAD, teammate=retry)) == []


def test_a_cap_needs_a_way_round(tmp_path):
    lead = [{"when": "ready", "do": "order owner"}, RETRY, WAIT, END]
    run = play(tmp_path, lead=lead, limits={"members": 1})
    [stall] = run.found("team-stalled")
    assert "`capped`" in stall.message
    (tmp_path / "SKILL.md").unlink()
    mended = play(tmp_path, lead=[*lead, suggested(stall)], limits={"members": 1})
    assert stall.cause not in [finding.cause for finding in mended.all_findings]
    assert mended.calls("lead send_message impl")


def test_a_known_finding_can_be_allowed_and_a_general_rule_asked_for(tmp_path):
    chatty = [{"when": "done", "do": ["complete", "order next", "tell lead DONE"]}]
    keys = {"lead": SOUND_LEAD, "impl": chatty, "rules": {"peer-message": "error"}}
    assert [error.rule for error in play(tmp_path, **keys).errors] == ["peer-message"]
    assert play(tmp_path, **keys, expect={"may": "peer-message"}).verdict == "pass"


def test_a_story_leaves_out_the_looks_at_the_board(tmp_path):
    eager = [{"when": "start", "do": "work"}]
    story = explain_run(play(tmp_path, host="claude-code", lead=SOUND_LEAD, teammate=eager))
    assert "works on docs  <- blocked-start" in story
    assert "TaskList" not in story


def test_a_team_that_the_skill_creates_is_not_created_for_it(tmp_path):
    start = {"when": "start", "do": ["file", {"call": "TeamCreate", "args": {"team_name": "t"}}]}
    lead = [start, {"when": "ready", "do": "order owner"}, RETRY, END]
    run = play(tmp_path, 40, host=HOSTS[2], lead=lead)
    run.assert_order("lead TaskCreate", "lead TeamCreate", "lead Agent")
    assert run.errors == []  # the new team's board is empty, and the Lead remembers the work


def test_a_task_is_filed_again_if_the_board_is_wiped_as_it_is_reopened(tmp_path):
    checker = [*CHECKER, {"when": "rejected", "do": ["complete", "tell lead REJECTED"]}]
    rework = {"when": "REJECTED", "do": ["reopen impl", "reopen checker"], **BOUND}
    lead = [START, rework, WAKE, RETRY, {"when": "DONE from checker", "do": "finish"}]
    run = play(tmp_path, 300, host=HOSTS[2], tasks=REVIEWED, lead=lead, checker=checker)
    assert run.errors == []
    assert "needless-give-up" not in [finding.rule for finding in run.all_findings]


def test_a_teammate_that_fails_as_it_leaves_is_asked_again(tmp_path):
    ending = [
        {"when": "all done", "do": "dismiss all"},
        {"when": "quiet", "after": "all done", "do": "nothing"},
        {"when": "all gone", "do": "finish"},
    ]
    assert play(tmp_path, host=HOSTS[2], lead=[START, WAKE, RETRY, *ending]).errors == []


ONE_AT_A_TIME = [
    {"when": "start", "do": "order impl"},
    {"when": "DONE", "do": "dismiss sender"},
    RETRY,
    {"when": "all done", "do": "finish"},
]


def test_open_work_does_not_wait_for_a_teammate_that_is_only_leaving(tmp_path):
    run = play(tmp_path, host="claude-code", lead=ONE_AT_A_TIME)
    assert run.errors == []
    assert "no passage answers `ready`" in run.found("team-stalled")[0].message


def test_work_that_is_to_follow_the_last_leaver_is_never_started(tmp_path):
    lead = [*ONE_AT_A_TIME, {"when": "all gone", "do": "order writer"}]
    stall = play(tmp_path, host="claude-code", lead=lead).errors[0]
    assert stall.message.endswith("so the Lead never gets to docs")
    assert "finish" not in stall.fix


def test_a_stall_names_the_finished_task_that_nobody_completes(tmp_path):
    keys = {"tasks": {"parser": {"by": "impl"}}, "faults": []}
    worker = [{"when": "ready", "do": "work"}, {"when": "done", "do": "tell lead DONE"}]
    run = play(tmp_path, 20, **keys, lead=[START, RETRY, END], teammate=worker)
    stall = the(run, "team-stalled")
    assert "parser is done, but no passage has anyone complete it" in stall.message
    (tmp_path / "SKILL.md").unlink()
    lead = [START, RETRY, END, suggested(stall)]
    assert found(play(tmp_path, 20, **keys, lead=lead, teammate=worker)) == []


@pytest.mark.parametrize(("call", "errors"), [(" (step 2)", []), ("", ["out-of-order"])])
def test_a_step_that_calls_on_a_later_one_is_in_order(tmp_path, call, errors):
    (tmp_path / "SKILL.md").write_text(
        "---\nname: team\ndescription: Leads.\n---\n\n"
        f"## Step 1\n\n1. Get it built{call}.\n2. Write the summary.\n\n"
        "## Step 2\n\nStart the builders.\n"
    )
    lead = [START | {"says": "Start the builders"}, END | {"says": "Write the summary"}]
    assert [error.rule for error in play(tmp_path, 20, lead=lead).errors] == errors


def test_a_step_that_names_its_own_phase_is_still_held_to_its_order(tmp_path):
    (tmp_path / "SKILL.md").write_text(
        "---\nname: team\ndescription: Leads.\n---\n\n## Phase 2\n\nNow for phase 2.\n\n"
        "1. Write the summary.\n2. Start the builders.\n"
    )
    lead = [START | {"says": "Start the builders"}, END | {"says": "Write the summary"}]
    assert [error.rule for error in play(tmp_path, 20, lead=lead).errors] == ["out-of-order"]


def test_ready_can_be_narrowed_to_the_tasks_of_a_role(tmp_path):
    wakes = [WAKE | {"when": f"ready from {role}"} for role in ("impl", "writer")]
    lead = [{"when": "start", "do": "file"}, RETRY, WAIT, END]
    assert found(play(tmp_path, lead=[*lead, *wakes])) == []
    (tmp_path / "SKILL.md").unlink()
    assert "docs waits" in the(play(tmp_path, lead=[*lead, wakes[0]]), "team-stalled").message


@pytest.mark.parametrize("task", ["parser", "audit"])
def test_a_gate_can_name_a_review_by_its_own_task_or_by_its_subject(tmp_path, task):
    keys = {"tasks": REVIEWED, "lead": [*SOUND_LEAD, REWORK | BOUND, RECHECK], "checker": CHECKER}
    run = play(tmp_path, **keys, expect={"order": f"approved on {task} before finish"})
    assert (run.errors, run.found("never-fires")) == ([], [])


def test_deleting_the_team_too_soon_is_left_to_the_model(tmp_path):
    ending = {"when": "all done", "do": ["finish", "dismiss all", {"call": "TeamDelete"}]}
    run = play(tmp_path, host=HOSTS[2], lead=[START, WAKE, RETRY, ending])
    assert found(run) == ["warning refused-call"]


@pytest.mark.parametrize(("place", "findings"), [(0, []), (1, ["warning board-wiped"])])
def test_tasks_that_are_filed_before_the_team_is_made_are_lost(tmp_path, place, findings):
    moves = ["file", "spawn all"]
    moves.insert(place, {"call": "TeamCreate", "args": {"team_name": "crew"}})
    lead = [{"when": "start", "do": moves}, WAKE, RETRY, END]
    assert found(play(tmp_path, host=HOSTS[2], lead=lead)) == findings


def test_a_story_shows_what_a_structured_message_asks(tmp_path):
    ending = [{"when": "all done", "do": "dismiss all"}, {"when": "all gone", "do": "finish"}]
    run = play(tmp_path, 20, host="claude-code", lead=[START, WAKE, RETRY, *ending])
    assert "SendMessage impl shutdown_request" in explain_run(run)


def test_a_gate_on_a_word_that_nobody_sends_is_a_mistake(tmp_path):
    with pytest.raises(InputError, match=r"unknown message word 'FAILD'.*FAILED"):
        play(tmp_path, lead=SOUND_LEAD, expect={"order": ["DONE before FAILD"]})


def test_a_gate_that_no_run_comes_to_is_not_passed_in_silence(tmp_path):
    run = play(tmp_path, 60, lead=SOUND_LEAD, expect={"order": ["yes", "review"]})
    assert any("`expect.order`" in finding.message for finding in run.found("never-fires"))


def test_a_lead_with_subagents_alone_keeps_its_own_board(tmp_path):
    lead = [{"when": "start", "do": "file"}, {"when": "ready", "do": "order owner"}, RETRY, END]
    run = play(tmp_path, 60, host="claude-code", subagents=["impl", "writer"], lead=lead)
    assert run.errors == []
    assert len(run.calls("lead TaskUpdate completed")) == 2
