"""A vault's agent files. Their frontmatter is read by line, so a bare colon does no harm."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...files import MEGABYTE, files_under, read_text
from ..dsh.validation import KEBAB_CASE
from .catalogue import PROFILES
from .roster import short

MAX_SIZE = 2 * MEGABYTE
MAX_NAME = 200  # a folder has to bear it

_READ = {
    *("id", "title", "purpose", "profile", "tags", "addressable"),
    *("delegates_to", "uses_tools", "outputs", "applies_rules"),
}
_NEAR_NAME = re.compile(r"agent[-_ ].*\.(md|markdown)", re.IGNORECASE)
_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(.*)")
_BLOCK = re.compile(r"[|>][-+\d]{0,2}(?:\s+#.*)?")
_QUOTED = re.compile(r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)')(?:\s+#.*)?""")
_ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|["\\/nrt])')
_COMMENT = re.compile(r"(?:^|\s)#.*")
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True)
class Agent:
    """An agent's frontmatter. Each text is one line, and each reference has lost its brackets."""

    id: str
    title: str
    purpose: str
    profile: str
    areas: tuple[str, ...]
    delegates: tuple[str, ...]
    tools: tuple[str, ...]
    outputs: tuple[str, ...]
    rules: tuple[str, ...]
    is_addressable: bool
    miscased: tuple[str, ...]  # keys that would be read in lower case

    @property
    def short(self) -> str:
        return short(self.id)

    @property
    def skill(self) -> str:
        return f"synapse-{self.short}"

    @property
    def may_change(self) -> bool:
        return not {"lint", "git"}.isdisjoint(self.tools)


def agent_files(vault: Path) -> list[Path]:
    found = sorted((vault / "agents").glob("agent-*.md"))
    if not found:
        raise InputError("there is no agents/agent-*.md here; give the vault's own folder", vault)
    return found


def misplaced_agent_files(vault: Path) -> list[Path]:
    """Files that look like an agent's, but are in a subfolder or are named in another case."""
    read = set(agent_files(vault))
    files = files_under(vault / "agents")
    return sorted(path for path in files if _NEAR_NAME.fullmatch(path.name) and path not in read)


def read_agent(path: Path) -> Agent:
    if not path.is_file():
        raise InputError("this is not a regular file", path)
    fields = _Fields(read_text(path, MAX_SIZE))
    tags = fields.items("tags")
    agent = Agent(
        id=fields.word("id") or path.stem,
        title=fields.text("title"),
        purpose=fields.text("purpose") or fields.text("title"),
        profile=fields.word("profile") or "standard",
        areas=tuple(tag[5:] for tag in tags if tag.startswith("area/") and tag[5:]),
        delegates=fields.references("delegates_to", "agent-"),
        tools=fields.references("uses_tools", "tool-"),
        outputs=tuple(item.replace("[[", "").replace("]]", "") for item in fields.items("outputs")),
        rules=fields.references("applies_rules", "rule-"),
        is_addressable=fields.bare("addressable") == "true",
        miscased=fields.miscased,
    )
    if not KEBAB_CASE.fullmatch(agent.skill) or len(agent.skill) > MAX_NAME:
        message = (
            f"{agent.skill[:MAX_NAME]!r} cannot name a skill; give a short lower-kebab-case id"
        )
        raise InputError(message, path, fields.lines.get("id"))
    if not agent.purpose:
        raise InputError("its frontmatter has neither a purpose nor a title to route on", path)
    return agent


def doubts(agent: Agent) -> Iterator[str]:
    if agent.profile not in PROFILES:
        yield f"the profile {agent.profile!r} is none of {', '.join(PROFILES)}; standard is used"
    for key in agent.miscased:
        yield f"the key {key!r} is not read; write it in lower case"


class _Fields:
    """Each key's lines: the rest of its own, and those below it up to the next key."""

    def __init__(self, text: str) -> None:
        self._values: dict[str, list[str]] = {}
        self.lines: dict[str, int] = {}
        rows = [row.rstrip() for row in text.split("\n")]
        start = next((at for at, row in enumerate(rows) if row), 0) + 1
        if rows[start - 1] != "---" or "---" not in rows[start:]:
            return
        value: list[str] = []
        for number, row in enumerate(rows[start : rows.index("---", start)], start + 1):
            key = _KEY.fullmatch(row)
            if key:
                value = self._values[key[1]] = [key[2].strip()]
                self.lines[key[1]] = number
            elif row and not row.startswith("#"):
                value.append(row.strip())

    @property
    def miscased(self) -> tuple[str, ...]:
        return tuple(key for key in self.lines if key not in _READ and key.lower() in _READ)

    def text(self, key: str) -> str:
        first, *rest = self._values.get(key, [""])
        if _BLOCK.fullmatch(first):
            return _one_line(" ".join(rest))
        return _scalar(" ".join([first, *rest]).strip())

    def bare(self, key: str) -> str:
        return " ".join(_COMMENT.sub("", row) for row in self._values.get(key, ())).strip()

    def word(self, key: str) -> str:
        return _scalar(self.bare(key))

    def items(self, key: str) -> tuple[str, ...]:
        first, *rest = self._values.get(key, [""])
        if not _COMMENT.sub("", first) and any(row.startswith("-") for row in rest):
            rows = "\n".join(row for row in rest if not row.startswith("#"))
            found = [_uncommented(item) for item in re.split(r"(?m)^-(?!\S)", rows)]
        else:
            found = list(_inline(self.bare(key)))
        return tuple(dict.fromkeys(filter(None, map(_scalar, found))))

    def references(self, key: str, prefix: str) -> tuple[str, ...]:
        """`[[agent-x|The X]]` and `[[agent-x#part]]` are both `x`."""
        targets = (re.split("[|#]", item)[0] for item in self.items(key))
        names = (target.strip("[]\"' ").removeprefix(prefix) for target in targets)
        return tuple(dict.fromkeys(filter(None, names)))


def _uncommented(item: str) -> str:
    item = " ".join(item.split())
    return item if _QUOTED.fullmatch(item) else _COMMENT.sub("", item).strip()


def _inline(value: str) -> Iterator[str]:
    """The items of `[a, "b, c"]`. Without its own brackets, `[[a]], [[b]]` is a list too."""
    if value.startswith("[") and not re.match(r"\[\[[^[]", value):
        value = value[1:].removesuffix("]")
    for item in re.findall(r"""\s*+((?:"(?:[^"\\]|\\.)*+"|'[^']*+')?[^,]*+)""", value):
        yield item.strip()


def _scalar(value: str) -> str:
    if value in ("null", "~"):
        return ""
    quoted = _QUOTED.fullmatch(value)
    if quoted:
        double, single = quoted.groups()
        value = single.replace("''", "'") if double is None else _unescaped(double)
    return _one_line(value)


def _unescaped(text: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        code = escape[1]
        if code.startswith("u"):
            return chr(int(code[1:], 16))
        return " " if code in "nrt" else code

    halves = _ESCAPE.sub(meaning, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "surrogatepass")  # an emoji is escaped as a pair


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", text).split())
