"""How Codex finds and reads skills."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...skills.files.frontmatter import Frontmatter
from ...skills.format import Flaw, Listing, Loader, cut_at_comment, invalid_yaml
from .catalogue import SKILL_ROOTS

MAX_NAME = 64
_MARKS = (b"\xef\xbb", b"\xff\xfe", b"\xfe\xff")  # how the byte order marks start


def _value(front: Frontmatter, key: str) -> object:
    """Codex forgives a `: ` in a value, which is no YAML."""
    return front.written.get(key) if front.error else front.data.get(key)


def _fatal_flaws(path: Path, front: Frontmatter) -> Iterator[Flaw]:
    if not front.length:
        fix = "start the file with `---`, and close the frontmatter with another"
        yield Flaw("the file does not open with a frontmatter", fix)
        return
    with suppress(OSError), path.open("rb") as file:
        if file.read(2) in _MARKS:
            yield Flaw("the file starts with a byte order mark", "save it as UTF-8 without one")
    if "twice" in front.error and front.error_key in ("name", "description"):
        yield invalid_yaml(front)
    description = _value(front, "description")
    if description is None or (description == "" and not front.error):
        yield Flaw("the frontmatter has no `description`", "add one")
    elif isinstance(description, list | dict):
        yield Flaw("`description` is not a text", "put it in quotes", "description")
    if isinstance(front.data.get("metadata"), str):
        yield Flaw("`metadata` is a text, and not a mapping", "give it keys", "metadata")
    if len(str(_value(front, "name") or "")) > MAX_NAME:
        yield Flaw(f"the name is over {MAX_NAME} characters", "shorten it", "name")


def _minor_flaws(front: Frontmatter) -> Iterator[Flaw]:
    yield from cut_at_comment(front)
    is_forgiven = ": " in front.written.get(front.error_key, "")
    if front.error and not is_forgiven and "twice" not in front.error:
        yield invalid_yaml(front)
    if front.data.get("disable-model-invocation") is True:
        fix = "set `policy.allow_implicit_invocation: false` in agents/openai.yaml"
        yield Flaw("the host ignores `disable-model-invocation`", fix, "disable-model-invocation")


def _listing(path: Path, front: Frontmatter) -> Listing:
    if any(_fatal_flaws(path, front)):
        return Listing(())
    return Listing((str(_value(front, "name") or path.parent.name),))


LOADER = Loader(
    _listing,
    _fatal_flaws,
    _minor_flaws,
    name_clash="this host goes by the name",
    roots=SKILL_ROOTS,
    home=".codex/skills",
    depth=6,
    duplicate="the host lists both, and a prompt that names the skill loads neither",
)
