"""Workspace paths and the scopes that cover them."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache

ROOT = "/workspace"
MAX_PATH = 4096  # no file system has a longer one, and its folders take quadratic time and room


@lru_cache(maxsize=4096)
def relative(path: str, root: str = ROOT) -> str:
    """Normalise a path: relative to `root` if it lies there, else absolute."""
    full = posixpath.normpath(path if path.startswith("/") else f"{root}/{path}")
    return "." if full == root else full.removeprefix(root.rstrip("/") + "/")


@lru_cache(maxsize=4096)
def absolute(path: str) -> str:
    return posixpath.normpath(posixpath.join(ROOT, path))


def is_temporary(path: str) -> bool:
    """Whether a file is private scratch, and so no part of the team's work."""
    return path.startswith("/tmp/")


def covers(scope: str, path: str) -> bool:
    """Whether a path is in a scope, which is a file or a folder and never a pattern."""
    return path == scope or path.startswith(scope + "/") or scope == "."


def within(path: str, scopes: Iterable[str]) -> bool:
    for scope in scopes:  # noqa: SIM110 (a hot path, and `any` is three times slower)
        if covers(scope, path):
            return True
    return False


@lru_cache(maxsize=4096)
def lineage(path: str) -> tuple[str, ...]:
    """Every scope that covers a path, nearest first."""
    scopes = [path]
    while path := path.rpartition("/")[0]:
        scopes.append(path)
    return tuple(scopes)


def shared(ours: Iterable[str], theirs: Iterable[str]) -> str | None:
    """A path that both sets of scopes cover, if there is one."""
    for our_scope in ours:
        for their_scope in theirs:
            if our_scope in lineage(their_scope):
                return their_scope
            if their_scope in lineage(our_scope):
                return our_scope
    return None
