"""A mistake in a protocol file gets its line, and the nearest word that is right."""

import subprocess
from random import Random

import pytest

from pytest_agentteams import InputError, check_skills, run_scenario

GOOD = """\
skill: SKILL.md
host: dsh
tasks:
  parser: {by: impl}
  docs: {by: writer, after: parser}
lead:
  - {when: start, do: [file, spawn all], says: Start the team}
  - {when: ready, if: idle, do: order owner, says: Wake the owner}
impl:
  - {when: done, do: [complete, tell lead DONE], says: Report back}
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "SKILL.md").write_text("Start the team.\n\nWake the owner.\n\nReport back.\n")

    def run(text):
        (tmp_path / "a.protocol.yaml").write_bytes(text.encode())
        return run_scenario(tmp_path / "a.protocol.yaml", explore=3)

    return run


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("when: ready", "when: redy", 8, "unknown event 'redy'; did you mean 'ready'"),
        ("if: idle", "if: not idel", 8, "did you mean 'idle'"),
        ("order owner", "ordre owner", 8, "did you mean 'order'"),
        ("order owner", "order wrter", 8, "did you mean 'writer'"),
        ("order owner", "order", 8, "should have the form `order WHO`"),
        ("tell lead DONE", "tell lead done", 10, "in capitals"),
        ("[complete,", "[finish,", 10, "only the Lead can `finish`"),
        ("when: done", "when: DONE from imp", 10, "did you mean 'impl'"),
        ("says: Wake the owner", "says: Wake, the owner", 8, "put a `says` that has a comma in"),
        ("says: Wake the owner", "sais: Wake the owner", 8, "did you mean 'says'"),
        ("says: Wake the owner", "says: '...'", 8, "`says` has no words"),
        ("if: idle", "then: give-up", 8, "needs a `max`"),
        ("order owner", "{call: x, args: {a: $tsk}}", 8, "did you mean '$task'"),
        ("order owner", "{cal: x}", 8, "did you mean 'call'"),
        ("\nimpl:", "\nimp:", 9, "did you mean 'impl'"),
        ("after: parser", "after: parsr", 5, "did you mean 'parser'"),
        ("{by: impl}", "{by: impl, after: docs}", 4, "wait for each other"),
        ("host: dsh", "host: captain", 2, "not on captain"),
        ("host: dsh", "host: dsh\nteam: [impl]", 6, "unknown member 'writer'"),
        ("host: dsh", "host: dsh\nlimit: {members: 1}", 3, "did you mean 'limits'"),
        ("host: dsh", "host: dsh\nexpect: {order: [yes, wrk]}", 3, "did you mean 'work'"),
        (GOOD[GOOD.index("lead:") :], "lead: []", 1, "has no rules"),
        ("host: dsh\n", "", 1, "the key 'host' is missing"),
        ("SKILL.md", "SKIL.md", 1, "SKIL.md: cannot read the file"),
    ],
)
def test_a_mistake_gets_its_line(load, old, new, line, message):
    with pytest.raises(InputError) as error:
        load(GOOD.replace(old, new))
    assert message in error.value.message
    assert (error.value.path.name, error.value.line) == ("a.protocol.yaml", line)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        GOOD.replace("when: start", "When: Start").replace("order owner", "Order  Owner"),
        GOOD.replace("lead:", "Lead:").replace("skill: SKILL.md", "skill: ."),
    ],
)
def test_a_file_as_people_type_it_plays_alike(load, text):
    assert [call.args for call in load(text).calls()] == [call.args for call in load(GOOD).calls()]


def test_no_file_outside_the_repository_is_quoted(load, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    with pytest.raises(InputError, match="outside the repository"):
        load(GOOD.replace("SKILL.md", "../secret.md"))


def test_damaged_files_never_give_a_traceback(load):
    rng = Random(0)
    junk = ["[]", "{}", "null", "1", "true", "''", "[[x]]", "{a: b}", "lead", "all", "a:b", "-1"]
    played = 0
    for _ in range(300):
        words = GOOD.replace("\n", " \n").split(" ")
        at = rng.randrange(len(words))
        tail = "".join(mark for mark in words[at][-1:] if mark in ",}]:")
        words[at] = rng.choice(junk) + tail
        try:
            played += bool(load(" ".join(words)))
        except InputError as error:
            assert error.path  # noqa: PT017
    assert played


@pytest.fixture
def citing(tmp_path):
    """Writes a protocol in a repository whose skill, `team`, misspells a tool."""
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "team").mkdir()
    text = 'Start the team.\n\nWake the owner.\n\nReport back.\n\nCall `spawn_teamate(name="a")`.\n'
    (tmp_path / "team/SKILL.md").write_text(text)

    def write(skill):
        (tmp_path / "a.protocol.yaml").write_text(GOOD.replace("SKILL.md", skill))
        return tmp_path / "a.protocol.yaml"

    return write


def test_a_skill_that_is_cited_with_a_backslash_has_its_text_checked(citing, monkeypatch):
    monkeypatch.setattr("pytest_agentteams.protocols.gate.SCHEDULES", 3)
    found = check_skills(citing(r"team\SKILL.md"))
    assert "unknown-tool" in [finding.rule for finding in found.errors]


def test_a_null_in_a_cited_path_is_bad_input(citing):
    with pytest.raises(InputError, match="null character") as error:
        check_skills(citing(r'"team\0"'))
    assert error.value.line == 1
