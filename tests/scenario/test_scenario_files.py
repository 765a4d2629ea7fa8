import pytest

from pytest_agentteams import InputError, run_scenario

GOOD = """\
title: Drift
host: dsh
limits: {members: 3}
files: {setup.cfg: ""}
plan:
  parser: {by: impl, writes: [src]}
  review:
    by: checker
    after: [parser]
team:
  impl: {fake: drifter, path: setup.cfg}
  lead: {without: [delegate-search]}
faults: [model-error]
styles: [end-turn]
rules: {lead-searches: "off"}
expect:
  outcome: delivered
  findings: [out-of-scope-write]
  may: [write-without-task]
"""
STEPS = """\
steps:
  - {by: lead, call: spawn_teammate, args: {name: ada, description: Helps., prompt: 2027-01-02}}
  - {by: ada, call: team_task_get, args: {task_id: task-1}, refused: TEAM_TASK_NOT_FOUND}
  - {by: ada, call: list_agents, result: [{target: lead}, {status: running}]}
  - {by: ada, say: Done.}
"""


@pytest.fixture
def run(tmp_path):
    def write_and_run(text):
        path = tmp_path / "my story.scenario.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return run_scenario(path)

    return write_and_run


@pytest.mark.parametrize(
    ("right", "wrong", "line", "hint"),
    [
        ("title", "titel", 1, "'title'"),
        ("dsh", "dhs", 2, "'dsh'"),
        ("dsh", "dsh@9", 2, "dsh@0.2.1"),
        ("members", "member", 3, "'members'"),
        ("members: 3", "members: 0", 3, "greater than 0"),
        ("writes", "write", 6, "'writes'"),
        ("[src]", "[../src]", 6, "inside the workspace"),
        ("[src]", "[src/**]", 6, "not a pattern"),
        ("[src]}", "[src], after: review}", 6, "wait for each other"),
        ("by: checker", "bye: checker", 8, "'by'"),
        ("by: checker", "by: Checker", 8, "lower-kebab-case"),
        ("[parser]", "[parsre]", 9, "'parser'"),
        ("  impl: {", "  imp: {", 11, "'impl'"),
        ("drifter", "driftr", 11, "'drifter'"),
        ("drifter", "polling-lead", 11, "plays a lead"),
        ("fake:", "fak:", 11, "'fake'"),
        ("path:", "paht:", 11, "'path'"),
        ("delegate-search", "delegate-serch", 12, "'delegate-search'"),
        ("delegate-search", "stay-in-scope", 12, "teammate's practice"),
        ("model-error", "model-eror", 13, "'model-error'"),
        ("end-turn", "endturn", 14, "'end-turn'"),
        ("lead-searches", "lead-search", 15, "'lead-searches'"),
        ('"off"', "of", 15, "'off'"),
        ("lead-searches", "out-of-scope-write", 18, "is off"),
        ("outcome", "outcom", 17, "'outcome'"),
        ("delivered", "deliverd", 17, "'delivered'"),
        ("[out-of-scope-write]", "[out-of-scope]", 18, "'out-of-scope-write'"),
        ("  may:", "  unchanged: setup.cgf\n  may:", 19, "'setup.cfg'"),
        ("faults:", "host:", 13, "duplicate key"),
        ("    after", "\tafter", 9, "invalid YAML"),
    ],
)
def test_a_mistake_gets_its_file_line_and_the_nearest_name(run, right, wrong, line, hint):
    with pytest.raises(InputError, match=rf"my story.scenario.yaml:{line}: .*{hint}"):
        run(GOOD.replace(right, wrong, 1))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        "---\n\n" + GOOD.replace("\n", "  \n\n"),
        GOOD.replace("[", "").replace("]", ""),
        GOOD.replace("dsh", "DSH").replace("drifter", "Drifter").replace("expect", "Expect"),
        GOOD.replace("out-of-scope-write", "Out_Of_Scope_Write").replace('"off"', "false"),
        GOOD.replace('cfg: ""', "cfg: ").replace("[src]", r"['.\src\']") + "commands:\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(run, saved):
    clean, other = run(GOOD), run(saved)
    assert (other.verdict, other.findings) == ("pass", clean.findings)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "either a plan or steps"),
        ("plan: {}\nsteps: []", "either a plan or steps"),
        (GOOD + STEPS, "either a plan or steps"),
        ("- a list", "should be a mapping"),
        ("version: 2\n" + GOOD, "version"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        (BOMB, "past the limit"),
        ("a: &a [*a]", "past the limit"),
        ("[" * 5000 + "]" * 5000, "past the limit"),
        ("#" * 5_000_001, "over the limit"),
        ("a: !!python/object/apply:os.getcwd []", "invalid YAML"),
        ("steps: [{by: lead}]", "exactly one of"),
        (STEPS.replace("by: ada", "by: adda", 1), ":3: unknown member 'adda'; did you mean 'ada'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_files_are_refused_with_the_cause(run, text, cause):
    with pytest.raises(InputError, match=cause):
        run(text)


@pytest.mark.parametrize(
    ("right", "wrong", "unmet"),
    [
        ("", "", None),
        ("TEAM_TASK_NOT_FOUND", "true", None),
        ("TEAM_TASK_NOT_FOUND", "not-found", None),
        ("TEAM_TASK_NOT_FOUND", "TEAM_TASK_DELETED", "step 2 (line 3): team_task_get was refused"),
        (", refused: TEAM_TASK_NOT_FOUND", "", "was refused with TEAM_TASK_NOT_FOUND"),
        ("call: list_agents,", "call: list_agents, refused: true,", "should have been refused"),
        ("call: list_agents", "call: list_agent", "did you mean 'list_agents'"),
        ("status: running", "statsu: null", "does not fit"),
        ("status: running", "status: inactive", "does not fit"),
        ("say: Done.}", "say: Done.}\n  - {by: ada, say: More.}", "ada is not in a turn"),
        ("steps:", "expect: {findings: polling}\nsteps:", "polling was expected"),
        ("steps:", "expect: {outcome: delivered}\nsteps:", "the outcome is running"),
        ("steps:", "expect: {refusals: stale}\nsteps:", "a refusal for stale"),
    ],
)
def test_steps_go_as_written_or_fail(run, right, wrong, unmet):
    result = run(STEPS.replace(right, wrong))
    assert result.verdict == ("fail" if unmet else "pass")
    assert not unmet or unmet in result.unmet[0]


def test_a_pass_says_what_it_did_not_test(run):
    [note] = run(STEPS).notes
    assert note.startswith("lead can still move, so rules about a team at rest were not judged")
    assert run(STEPS + "  - {by: lead, say: Done.}\n" * 2).notes == []
    limited = run(GOOD.replace("dsh", "claude-code").replace("styles: [end-turn]", ""))
    assert limited.notes == [
        "claude-code has no limit on members, so that one had no effect; "
        "it belongs to captain and dsh"
    ]


def test_fakes_of_ones_own_in_yaml_and_python(run, tmp_path):
    (tmp_path / "fakes").mkdir()
    (tmp_path / "fakes/messy.yaml").write_text(
        "role: teammate\nslips: [slow, drift]\nwithout: complete-task\nsettings: {seconds: 5}"
    )
    (tmp_path / "mine.py").write_text(
        "from pytest_agentteams import Call\n"
        "def scribbler(me, path):\n"
        "    yield Call('write', file_path=path, content='')\n"
    )
    messy = run(GOOD.replace("drifter", "messy"))
    assert messy.verdict == "pass"
    assert messy.calls("lead team_task_update complete task-1")
    scribbled = run(GOOD.replace("drifter, path: setup.cfg", "'mine.py:scribbler', path: new.txt"))
    assert "new.txt" in scribbled.files
    with pytest.raises(InputError, match=":11: unknown function 'scribler'; did you mean"):
        run(GOOD.replace("drifter", "'mine.py:scribler'"))
    (tmp_path / "fakes/messy.yaml").write_text("role: teammate\nslips: [drfit]")
    with pytest.raises(InputError, match=r"messy.yaml:2: unknown slip 'drfit'; did you mean"):
        run(GOOD.replace("drifter", "messy"))
