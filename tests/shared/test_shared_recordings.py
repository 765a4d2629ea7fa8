from click.testing import CliRunner

from pytest_agentteams.cli import main


def test_our_hosts_agree_with_the_whole_recordings(shared):
    sets = ("claude-code", "claude-code-plugins", "dsh", "flow-state")
    folders = [shared / "recordings" / name for name in sets]
    paths = [*folders, *shared.glob("logs/dsh/*/calls.jsonl")]
    result = CliRunner().invoke(main, ["conform", *map(str, paths)])
    assert result.exit_code == 0, result.output
