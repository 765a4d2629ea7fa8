"""How large things can get in a simulated workspace. Real hosts have no such refusals."""

from ..core import paths
from ..errors import InputError
from ..files import MEGABYTE

MAX_FILE = 10 * MEGABYTE


def workspace_path(given: str) -> str:
    if len(given) > paths.MAX_PATH:
        raise InputError(f"the path is over the limit of {paths.MAX_PATH:,} characters")
    return paths.relative(given)


def replaced(text: str, old: str, new: str) -> str:
    """A few edits that each replace every occurrence could otherwise fill the memory."""
    if len(text) + text.count(old) * (len(new) - len(old)) > MAX_FILE:
        raise InputError(f"the edit takes the file over the limit of {MAX_FILE // MEGABYTE} MB")
    return text.replace(old, new)
