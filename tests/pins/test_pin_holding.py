import shlex
from pathlib import Path

import pytest

from pytest_agentteams.pins.commands import accepting
from pytest_agentteams.pins.pinfile import PIN_FILE, make_pins
from pytest_agentteams.pins.skill import PinnedSkill, open_skill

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
    ],
)
def test_layout_and_edits_elsewhere_change_nothing(edited, after):
    assert list(edited(TEXT, after).held) == [PRACTICE]


@pytest.mark.parametrize(
    ("after", "how"),
    [
        ("", "cut"),
        (TEXT.replace(RULE, ""), "cut"),
        (TEXT.replace(RULE, f"<!--\n\n{RULE}\n\n-->"), "cut"),
        (TEXT.replace(RULE, f"Never do this: {RULE}"), "reworded"),
        (TEXT.replace("nothing has", "anything has"), "reworded"),
        (TEXT.replace(RULE, f"```\n{RULE}\n```"), "reworded"),
        (TEXT.replace(RULE, "") + f"\n{RULE}\n", "moved"),
        (TEXT.replace("# Lead", "# What not to do"), "moved"),
    ],
)
def test_a_change_to_the_block_or_its_headings_breaks_the_pin(edited, after, how):
    assert edited(TEXT, after).broken[PRACTICE].how == how


def test_chinese_can_be_wrapped_anywhere_but_not_reworded(edited):
    before = TEXT.replace(RULE, CHINESE)
    assert edited(before, before.replace("任务改", "任\n务改"), "先阅读").held
    assert edited(before, before.replace("先阅读", "不阅读"), "先阅读").broken[PRACTICE].new


@pytest.mark.parametrize("form", ["- {}\n- {}\n", "| a | b |\n|-|-|\n| x | {} |\n| y | {} |\n"])
def test_a_pin_holds_one_item_or_row(edited, form):
    assert edited(form.format(RULE, "One."), form.format(RULE, "Two.")).held
    assert edited(form.format(RULE, "One."), form.format("Two.", "One.")).broken


def test_a_linked_file_counts_only_while_the_skill_leads_to_it(agentteams):
    write("See [the rules](rules.md).")
    write(TEXT, "rules.md")
    agentteams("pin", "lead", PRACTICE, "before you accept")
    assert read().held[PRACTICE].place == "rules.md:10"
    write("Do as you like.")
    assert read().broken[PRACTICE].how == "cut"


@pytest.mark.parametrize(
    "new",
    [
        '-- it\'s `$(touch x)`; "!!" \\ \x1b[2J\u202e ' + RULE,
        "कार्य स्वीकार करने से पहले फ़ाइलें पढ़ें। " + RULE,
        f"{RULE} Really.\n\n{RULE} Really.",
    ],
)
def test_the_accepting_command_is_inert_and_works(edited, agentteams, new):
    skill = edited(TEXT, TEXT.replace(RULE, new))
    command = accepting(skill.folder, PRACTICE, skill.broken[PRACTICE].new, skill.passages)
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


def test_a_move_goes_to_the_copy_that_kept_its_headings(edited):
    after = TEXT.replace("# Lead\n", f"# Chief\n\n## Drafts\n\n{RULE}\n")
    assert edited(TEXT, after).broken[PRACTICE].new.under == ("Chief", "Finish")


@pytest.mark.parametrize(
    "place", ["SKILL.md:10", "./SKILL.md:10", "lead/SKILL.md:10", "lead/SKILL.md:10:", "{}:10"]
)
def test_a_place_is_taken_from_the_skill_or_as_check_prints_it(agentteams, place):
    write(TEXT)
    agentteams("pin", "lead", PRACTICE, "--at", place.format(Path("lead/SKILL.md").resolve()))
    assert read().held[PRACTICE].text == RULE
    assert agentteams("pin", "lead", PRACTICE, "--at=other/SKILL.md:10").exit_code == 2
