import pytest

from pytest_agentteams.core import paths
from pytest_agentteams.core.shell import could_check, git_moves


@pytest.mark.parametrize(
    ("line", "checks"),
    [
        ("pytest -q", True),
        ("cd web && CI=1 ./run-tests", True),
        ("git -C app diff HEAD", True),
        ("git log -p", True),
        ('echo "$(cat a.py)"', True),
        ("ls -la 2>&1 > out; sleep 5", False),
        ("git status && git add -A && git commit -m 'run; pytest'", False),
        ("git commit -m \"$(cat <<'END'\nAdd tests\npytest passes\nEND\n)\" && git push", False),
        ("# pytest\n/bin/rm -rf build", False),
    ],
)
def test_what_could_check_work(line, checks):
    assert could_check(line) is checks


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("git reset --hard HEAD~1", [("discard", ".")]),
        ("git reset HEAD a.py", []),
        ("cd src && git checkout -- a.py b.py", [("discard", "src/a.py", "src/b.py")]),
        ("git checkout -b topic", []),
        ("git switch -f main", [("discard", ".")]),
        ("git restore --staged a.py", []),
        ("git -C /elsewhere clean -fdx", [("discard", "/elsewhere")]),
        ("git clean -nf", []),
        ("git stash list", []),
        ("git stash -q; make; git stash pop", [("stash", "."), ("unstash", ".")]),
        ("git add a.py && git commit -m x", [("commit", "a.py")]),
        ("echo 'git reset --hard'", []),
        ("cat > notes <<END\ngit reset --hard\nEND", []),
    ],
)
def test_what_git_does(line, moves):
    assert [(m.action, *m.paths) for m in git_moves("ada", line, paths.relative)] == moves


@pytest.mark.parametrize(
    ("line", "number"),
    [("git reset --hard && make", 1), ("git reset --hard", 0), ("make && git stash && ls", 0)],
)
def test_of_a_line_that_failed_only_the_start_is_believed(line, number):
    assert len(list(git_moves("ada", line, paths.relative, failed=True))) == number
