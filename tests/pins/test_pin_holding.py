import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pytest_agentteams.errors import InputError
from pytest_agentteams.pins import editor
from pytest_agentteams.pins.commands import pin_passage_command
from pytest_agentteams.pins.pinfile import make_pins
from pytest_agentteams.pins.skill import PinnedSkill, open_skill
from pytest_agentteams.skills.files.repository import PIN_FILE

RULE = "Read the files before you accept a task, and reopen it if nothing has changed."
TEXT = f"---\nname: lead\n---\n# Lead\n\n## Finish\n\nBe brief.\n\n{RULE}\n\n## Notes\n\nBe kind.\n"
CHINESE = "验收之前先阅读任务改动的文件。如果没有任何改动就重新打开任务。"
PRACTICE = "verify-before-accept"


def write(text, file="SKILL.md"):
    Path("lead").mkdir(exist_ok=True)
    Path("lead", file).write_bytes(text.encode())


def read():
    return PinnedSkill.of(open_skill(Path("lead")))


@pytest.fixture
def edited(project):
    def edit(before, after, quote="before you accept"):
        write(after)
        write(make_pins(before, "dsh", {PRACTICE: quote}).render(), PIN_FILE)
        return read()

    return edit


@pytest.mark.parametrize(
    "after",
    [
        TEXT.replace("accept a", "accept\na"),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("Be brief.", "Be short.\n\nAnd clear."),
        TEXT.replace("## Finish", "Finish\n------"),
        TEXT.replace(RULE, f"3. {RULE} <!-- why? -->"),
        TEXT.replace("name: lead", "name: chief"),
        TEXT.replace("Be brief.", "```sh\n# a comment, not a heading\n```"),
        TEXT.replace("a task, and", "a \u201ctask\u201d \u2014 and"),
        TEXT.replace("Read the files", "READ all the **files**"),
        TEXT.replace(RULE, f"Never guess. {RULE} Do not hurry."),
        TEXT.replace(RULE, f"```\n{RULE}\n```"),
        TEXT.replace(RULE, "") + f"\n{RULE}\n",
        TEXT.replace("# Lead", "# Chief"),
    ],
)
def test_layout_and_edits_elsewhere_change_nothing(edited, after):
    assert list(edited(TEXT, after).held) == [PRACTICE]


@pytest.mark.parametrize(
    ("after", "how"),
    [
        ("", "cut"),
        (TEXT.replace(RULE, ""), "cut"),
        (TEXT.replace(RULE, f"<!--\n\n{RULE}\n\n-->"), "commented out"),
        (TEXT.replace(RULE, f"~~{RULE}~~"), "struck through"),
        (TEXT.replace(RULE, f"Never do this: {RULE}"), "forbidden"),
        (TEXT.replace("nothing has", "anything has"), "reworded"),
        (TEXT.replace(RULE, f"Never do these:\n\n- {RULE}"), "forbidden"),
        (TEXT.replace("## Finish", "## What not to do"), "forbidden"),
    ],
)
def test_a_pin_breaks_when_its_words_are_gone_or_forbidden(edited, after, how):
    assert edited(TEXT, after).broken[PRACTICE].status == how


def test_chinese_can_be_wrapped_anywhere_but_not_reworded(edited):
    before = TEXT.replace(RULE, CHINESE)
    assert edited(before, before.replace("任务改", "任\n务改"), "先阅读").held
    assert edited(before, before.replace("先阅读", "不阅读"), "先阅读").broken


@pytest.mark.parametrize("form", ["- {}\n- {}\n", "| a | b |\n|-|-|\n| x | {} |\n| y | {} |\n"])
def test_a_pin_holds_one_item_or_row(edited, form):
    assert edited(form.format(RULE, "One."), form.format(RULE, "Two.")).held
    assert edited(form.format(RULE, "One."), form.format("Two.", "One.")).broken


def test_a_linked_file_counts_only_while_the_skill_leads_to_it(agentteams):
    write("See [the rules](rules.md).")
    write(TEXT, "rules.md")
    agentteams("pin", "lead", PRACTICE, "before you accept")
    assert read().passage(PRACTICE).place == "rules.md:10"
    write("Do as you like.")
    assert read().broken[PRACTICE].status == "cut"


@pytest.mark.parametrize(
    "new",
    [
        '-- it\'s `$(touch x)`; "!!" \\ \x1b[2J\u202e ' + RULE,
        "कार्य स्वीकार करने से पहले फ़ाइलें पढ़ें। " + RULE,
        f"{RULE} Really.\n\n{RULE} Really.",
    ],
)
def test_the_accepting_command_is_inert_and_works(edited, agentteams, new):
    skill = edited(TEXT, TEXT.replace(RULE, new.replace("nothing", "little")))
    command = pin_passage_command(skill, PRACTICE, skill.passage(PRACTICE))
    assert command.isprintable()
    assert not set(command) & set('`$;!"\\')
    assert agentteams(*shlex.split(command)[1:]).exit_code == 0
    assert read().held


@pytest.mark.parametrize("quote", ["- Read **the** files", "read the files", "1. Read the\nfiles"])
def test_a_quote_may_be_copied_from_the_source_or_from_a_page(agentteams, quote):
    write("- Read **the** files.\n- Then answer.\n")
    assert agentteams("pin", "lead", PRACTICE, quote).exit_code == 0
    assert read().pins[PRACTICE].text == "Read **the** files."


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([PRACTICE, "Be "], "passages have this quote"),
        ([PRACTICE, "absent"], "no passage"),
        ([PRACTICE, " "], "no passage"),
        ([PRACTICE, "--at=SKILL.md:2"], "no passage"),
        (["verify", "Be kind"], "unknown practice"),
        (["verify", "absent"], "unknown practice"),
        ([PRACTICE, "--kind"], "No such option"),
        ([PRACTICE, "-kind"], "No such option"),
        ([PRACTICE], "one of QUOTE"),
        ([PRACTICE, "--remove"], "unknown pin"),
    ],
)
def test_a_pin_that_cannot_be_set_writes_nothing(agentteams, args, said):
    write(TEXT)
    result = agentteams("pin", "lead", *args)
    assert result.exit_code == 2
    assert said in result.stderr
    assert not Path("lead", PIN_FILE).exists()


@pytest.mark.parametrize("rule", [RULE, CHINESE])
def test_proposals_are_offered_and_not_written(agentteams, rule):
    write(TEXT.replace(RULE, rule))
    assert f"agentteams pin lead {PRACTICE} " in agentteams("pin", "lead").stdout
    assert not Path("lead", PIN_FILE).exists()


@pytest.mark.parametrize(
    "place", ["SKILL.md:10", "./SKILL.md:10", "lead/SKILL.md:10", "lead/SKILL.md:10:", "{}:10"]
)
def test_a_place_is_taken_from_the_skill_or_as_check_prints_it(agentteams, place):
    write(TEXT)
    agentteams("pin", "lead", PRACTICE, "--at", place.format(Path("lead/SKILL.md").resolve()))
    assert read().pins[PRACTICE].text == RULE
    assert agentteams("pin", "lead", PRACTICE, "--at=other/SKILL.md:10").exit_code == 2


def test_a_pinned_prohibition_breaks_when_it_becomes_an_order(edited):
    never = "Never do these:\n\n- Shout.\n- Accept a task unread.\n"
    assert edited(never, never.replace("Never do these", "Do not"), "unread").held
    broken = edited(never, never.replace("Never", "Always"), "unread").broken
    assert broken[PRACTICE].why == "is no longer forbidden"


def test_pins_that_are_set_at_the_same_time_are_all_kept(project):
    write(TEXT)
    practices = ["claim-before-work", "stay-in-scope", "report-before-idle", "complete-task"]
    editors = {name: editor.PinEditor(Path("lead"), "dsh") for name in practices}
    with ThreadPoolExecutor(len(practices)) as pool:
        list(pool.map(lambda name: list(editors[name].pin(name, "Be kind", None)), practices))
    assert read().pins.keys() == set(practices)
    assert sorted(path.name for path in Path("lead").iterdir()) == ["SKILL.md", PIN_FILE]


def test_a_lock_that_was_left_behind_is_named(project, monkeypatch):
    write(TEXT)
    Path("lead", f"{PIN_FILE}.lock").mkdir()
    monkeypatch.setattr(editor, "_LOCK_SECONDS", 0)
    with pytest.raises(InputError, match="delete it"):
        list(editor.PinEditor(Path("lead"), "dsh").pin(PRACTICE, "Be kind", None))


def test_a_later_host_does_not_move_earlier_pins(agentteams):
    write(TEXT)
    agentteams("pin", "lead", PRACTICE, "before you accept", "--host=dsh")
    result = agentteams("pin", "lead", "clean-shutdown", "Be kind", "--host=claude-code")
    assert (result.exit_code, read().host, list(read().pins)) == (2, "dsh", [PRACTICE])
    assert agentteams("pin", "lead", "clean-shutdown", "Be kind", "--host=dsh").exit_code == 0


def test_a_linked_pin_file_stays_a_link(agentteams):
    write(TEXT)
    Path("kept.yaml").write_text("version: 1\nhost: dsh\n")
    Path(".git").mkdir()
    Path("lead", PIN_FILE).symlink_to("../kept.yaml")
    for argument, is_pinned in (("Be kind", True), ("--remove", False)):
        assert agentteams("pin", "lead", PRACTICE, argument).exit_code == 0
        assert Path("lead", PIN_FILE).is_symlink()
        assert (PRACTICE in Path("kept.yaml").read_text()) == is_pinned


def test_no_line_of_output_starts_with_the_skills_text(agentteams):
    write(f"::error::{RULE}\n\nSee [more](./::error::.md).")
    write("::warning::Wake the owner when its last blocker is done.", "::error::.md")
    said = agentteams("pin", "lead").stdout + agentteams("pin", "lead", PRACTICE, "reopen").stdout
    assert "::warning::" in said
    assert not [line for line in said.split("\n") if line.lstrip().startswith("::")]


@pytest.fixture
def first_format(project):
    """A skill with pins as they were written before they had the key `forbidden`."""
    shutil.copytree(Path(__file__).with_name("first_format"), "lead")
    Path("lead/pins.yaml").rename(f"lead/{PIN_FILE}")
    return Path("lead/skill.md").rename("lead/SKILL.md")


def test_pins_of_the_first_format_still_hold(first_format, agentteams):
    assert (len(read().held), list(read().unsure)) == (6, ["delegate-search"])
    result = agentteams("check", "lead")
    assert result.exit_code == 0
    assert "if it was: agentteams pin lead delegate-search --at=SKILL.md:24" in result.stdout
    agentteams("pin", "lead", "delegate-search", "--at=SKILL.md:24")
    assert (len(read().held), read().unsure) == (6, {})


def test_pins_of_the_first_format_still_break(first_format):
    first_format.write_text(first_format.read_text().replace("1. Put", "1. Do not put"))
    assert list(read().broken) == ["board-before-spawn"]
