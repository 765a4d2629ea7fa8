"""What every subcommand shares, and the writing of files."""

import click
import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main
from pytest_agentteams.errors import InputError
from pytest_agentteams.files import write_text
from pytest_agentteams.scenario.format import ScenarioFile
from pytest_agentteams.yamlfile import Document

SINGLE_OPTIONS = [
    (name, option.opts[-1])
    for name, command in main.commands.items()
    for option in command.params
    if isinstance(option, click.Option) and not (option.multiple or option.is_flag or option.count)
]


@pytest.fixture
def run(monkeypatch):
    def run_body(body, **options):
        monkeypatch.setitem(main.commands, "trial", click.Command("trial", callback=body))
        return CliRunner(**options).invoke(main, ["trial"], catch_exceptions=False)

    return run_body


@pytest.mark.parametrize(("command", "option"), SINGLE_OPTIONS)
def test_an_option_that_takes_one_value_is_refused_twice(command, option):
    result = CliRunner().invoke(main, [command, option, "a", f"{option}=b"])
    assert result.exit_code == 2
    assert f"{option} can be given only once" in result.stderr


def test_ctrl_c_exits_130(run):
    def interrupt():
        raise KeyboardInterrupt

    assert run(interrupt).exit_code == 130


def test_a_character_that_the_code_page_lacks_is_spelt_out(run):
    assert run(lambda: click.echo("é → 日"), charset="cp1252").stdout == "é \\u2192 \\u65e5\n"


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_a_link(tmp_path, exists):
    link, target = tmp_path / "link", tmp_path / "target"
    if exists:
        target.write_text("old")
    link.symlink_to("target")
    write_text(link, "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")


def test_a_loop_of_links_is_left_alone(tmp_path):
    link = tmp_path / "link"
    link.symlink_to("link")
    with pytest.raises(InputError, match="loop"):
        write_text(link, "new")
    assert link.is_symlink()


@pytest.mark.parametrize(("space", "name"), [("\t", "a tab"), ("\xa0", "a no-break space")])
@pytest.mark.parametrize(
    "text",
    [
        "host: dsh\nplan:\n__a: {}\n",
        "host: dsh\nplan:\n  a:\n  __writes: [x]\n",
        "host: dsh\nplan:\n  a: {}\n__b: {}\n",
        "_host: dsh\nplan:\n  a: {}\n",
    ],
)
def test_an_invisible_space_in_yaml_is_named(tmp_path, text, space, name):
    path = tmp_path / "a.yaml"
    path.write_text(text.replace("_", space), encoding="utf-8")
    with pytest.raises(InputError, match=name):
        ScenarioFile.parse(Document.read(path))
