from click.testing import CliRunner

from pytest_agentteams.cli import main


def test_our_hosts_agree_with_the_whole_recordings(shared):
    folders = [shared / "recordings" / host for host in ("claude-code", "dsh", "flow-state")]
    paths = [*folders, *shared.glob("logs/dsh/*/calls.jsonl")]
    result = CliRunner().invoke(main, ["conform", *map(str, paths)])
    assert result.exit_code == 0, result.output
