"""The skills as they were at a Git revision, and which findings are new since."""

import subprocess
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..skills.files.repository import MAIN, MAX_SIZE
from ..skills.findings import SkillFinding
from .results import SkillResult

_LINK = b"120000"
_READ = (".md", ".yaml", ".yml", ".toml")  # skills; scenarios and fakes; settings


def resolve(top: Path, ref: str) -> str:
    return (
        _git(top, ref, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{tree}}")
        .decode()
        .strip()
    )


def export(top: Path, tree: str, into: Path) -> None:
    """Write out what the gate reads and the files beside skills. The rest only exist, empty.

    The objects are read raw, since `git archive` and `git checkout` would run filters.
    """
    entries = []
    for row in _git(top, tree, "ls-tree", "-rlz", tree).split(b"\0")[:-1]:
        facts, _, name = row.partition(b"\t")
        mode, kind, blob, digits = facts.split()
        path = PurePosixPath(name.decode(errors="surrogateescape"))
        if kind == b"blob" and ".." not in path.parts and not path.is_absolute():
            entries.append((mode == _LINK, path, blob, int(digits)))
    homes = {path.parent for _, path, _, _ in entries if path.name == MAIN}
    wanted = {
        blob: size
        for is_link, path, blob, size in entries
        if size <= MAX_SIZE and (is_link or path.suffix.lower() in _READ or path.parent in homes)
    }
    batch = _git(top, tree, "cat-file", "--batch=", given=b"".join(blob + b"\n" for blob in wanted))
    contents, at = {}, 0
    for blob, size in wanted.items():  # an empty header line, the content, and a line end
        contents[blob], at = batch[at + 1 : at + 1 + size], at + size + 2
    (into / ".git").mkdir()
    for _, path, _, _ in entries:
        (into / path).parent.mkdir(parents=True, exist_ok=True)
    for is_link, path, blob, _ in sorted(entries):  # links last: nothing is written through one
        if is_link:
            (into / path).symlink_to(contents[blob].decode(errors="surrogateescape"))
        else:
            (into / path).write_bytes(contents.get(blob, b""))


def drop_older(results: Sequence[SkillResult], older: Sequence[SkillResult]) -> None:
    """Keep only what is new. A finding stays old when its line moves or is reworded."""
    stock = [(result, finding) for result in older for finding in result.findings]
    loose = Counter(_identity(*pair) for pair in stock)
    exact: Counter[Hashable] = Counter((_identity(*pair), pair[1].source) for pair in stock)

    def drop(is_old: Callable[[Hashable, str], bool]) -> None:
        for result in results:
            new = [one for one in result.findings if not is_old(_identity(result, one), one.source)]
            result.older_findings += len(result.findings) - len(new)
            result.findings = new

    drop(lambda identity, source: _take(exact, (identity, source)) and _take(loose, identity))
    drop(lambda identity, _: _take(loose, identity))


def _take(stock: Counter[Hashable], key: Hashable) -> bool:
    stock[key] -= 1
    return stock[key] >= 0


def _identity(result: SkillResult, finding: SkillFinding) -> Hashable:
    skill = result.path.parts[-2:]
    return result.host, skill, finding.path.name, finding.rule, finding.severity, finding.message


def _git(top: Path, ref: str, *args: str, given: bytes = b"") -> bytes:
    try:
        return subprocess.run(
            ["git", *args], cwd=top, input=given, capture_output=True, check=True
        ).stdout
    except OSError as error:
        raise InputError(f"--since needs git: {error.strerror}") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(
            f"cannot read {ref!r}; in a shallow clone, fetch it first ({said})"
        ) from None
