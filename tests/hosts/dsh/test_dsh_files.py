import pytest
from dsh_steps import Story

SKILL = "---\nname: {}\ndescription: {}\n---\nDo the thing.\n"


@pytest.fixture
def story():
    files = {"a.py": "one\ntwo\ntwo\n", "src/b.py": "two\n", ".hidden/c.py": "two\n"}
    return Story("ada", files=files, commands={"make": {"exit": 2, "writes": {"a.py": "made"}}})


def overwrite(story, by, path="a.py"):
    return story.call(by, "write", file_path=path, content="one\ntwo\ntwo\n")


def test_a_file_must_be_read_before_it_is_changed_and_part_of_it_will_do(story):
    assert overwrite(story, "ada").code == "FS_NOT_OBSERVED"
    assert "2: two" in story.read("ada", "/workspace/a.py", offset=2, limit=1).result
    assert overwrite(story, "ada").ok


def test_even_the_same_bytes_make_another_members_read_stale(story):
    story.read("ada", "a.py")
    story.read("lead", "a.py")
    overwrite(story, "lead")
    edit = story.call("ada", "edit", file_path="a.py", old_string="absent", new_string="x")
    assert edit.code == "FS_STALE_VERSION"


def test_a_teammate_forgets_its_reads_when_it_stops(story):
    story.read("ada", "a.py")
    story.team.say("ada")
    story.send("lead", "ada")
    assert overwrite(story, "ada").code == "FS_NOT_OBSERVED"


@pytest.mark.parametrize(
    ("args", "code", "text"),
    [
        ({"old_string": "one"}, None, "x\ntwo\ntwo\n"),
        ({"old_string": "two", "replace_all": True}, None, "one\nx\nx\n"),
        ({"old_string": "two"}, "FS_AMBIGUOUS_EDIT", "one\ntwo\ntwo\n"),
        ({"old_string": "six"}, "FS_EDIT_NOT_FOUND", "one\ntwo\ntwo\n"),
    ],
)
def test_edit(story, args, code, text):
    story.read("ada", "a.py")
    assert story.call("ada", "edit", file_path="a.py", new_string="x", **args).code == code
    assert story.team.files["a.py"] == text


@pytest.mark.parametrize(
    ("tool", "args", "code"),
    [
        ("read", {"file_path": "none.py"}, "FS_NOT_FOUND"),
        ("read", {"file_path": "a.py", "offset": 4}, "FS_NOT_FOUND"),
        ("read", {"file_path": "src"}, "FS_NOT_REGULAR_FILE"),
        ("write", {"file_path": "a.py/b", "content": ""}, "FS_NOT_FOUND"),
        ("write", {"file_path": "/etc/hosts", "content": ""}, "FS_SANDBOX_DENIED"),
        ("glob", {"pattern": "["}, "SEARCH_INVALID_PATTERN"),
        ("grep", {"pattern": "(?=x)"}, "SEARCH_INVALID_PATTERN"),
        ("grep", {"pattern": "x", "path": "none"}, "SEARCH_FAILED"),
    ],
)
def test_refusals(story, tool, args, code):
    assert story.call("ada", tool, **args).code == code


def test_glob_sees_hidden_files_and_grep_does_not(story):
    assert story.call("ada", "glob", pattern="*.{py,md}").result == "a.py\nsrc/b.py\n.hidden/c.py"
    assert story.call("ada", "glob", pattern="src/**").result == "src/b.py"
    found = story.call("ada", "grep", pattern="tw.").result
    assert found == "Matching lines: 3\n\na.py\nLine 2: two\nLine 3: two\n\nsrc/b.py\nLine 1: two"


def test_commands_do_what_the_scenario_declares_and_nothing_else(story):
    assert story.bash("ada", "make").result.endswith("[exit code: 2]")
    assert story.bash("ada", "rm -r src .hidden").ok
    assert not story.bash("ada", "rm *.py").ok
    assert not story.bash("ada", "touch b").ok
    assert story.team.files == {"a.py": "made"}


@pytest.mark.parametrize(
    ("path", "text", "loads"),
    [
        (".dsh/skills/any/SKILL.md", SKILL.format("demo", "Works."), True),
        (".agents/skills/x.md", "\ufeff" + SKILL.format("demo", "Ok").replace("\n", "\r\n"), True),
        (".claude/skills/demo/SKILL.md", SKILL.format("demo", "Works."), False),
        (".dsh/skills/a/demo/SKILL.md", SKILL.format("demo", "Works."), False),
        (".dsh/skills/demo/SKILL.md", SKILL.format("demo", "Lead: a team"), False),
        (".dsh/skills/demo/SKILL.md", SKILL.format("demo", "x\nuserInvocable: true"), False),
        (
            ".dsh/skills/demo/SKILL.md",
            SKILL.format("demo", "x\ndisable-model-invocation: on"),
            False,
        ),
    ],
)
def test_skills_load_by_the_real_rules(path, text, loads):
    call = Story(files={path: text}).call("lead", "skill", name="demo")
    assert (call.ok and "Do the thing." in call.result) == loads
