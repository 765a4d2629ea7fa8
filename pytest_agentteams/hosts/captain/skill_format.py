"""What a skill for Antigravity's subagents has to get right."""

from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from pathlib import Path

from ...core.catalogue import Tool
from ...skills.files.frontmatter import Frontmatter
from ...skills.findings import WARNING, Problem
from ...skills.format import Args, Claim, Listing, Loader, Signs, SkillFormat, is_typo
from ...skills.front_checks import cut_at_comment, invalid_yaml, name_mismatch
from ...skills.prose.syntax import Bare, is_literal
from .catalogue import CATALOGUE, SUBAGENT, VERSION, covers
from .files import FILE_TOOLS

_SUBAGENT_TOOLS = ("invoke_subagent", "send_message", "manage_subagents")
_NO_TYPE = Problem(
    "missing-argument",
    "a subagent needs a `TypeName`, and these fields leave it out",
    "add `TypeName`",
    severity=WARNING,
)


class _Antigravity(SkillFormat):
    @cached_property
    def team_tools(self) -> dict[str, Tool]:
        """The board's names, such as `create_task`, are too common to be signs of this host."""
        return {name: self.catalogue.tools[name] for name in _SUBAGENT_TOOLS}


def _listing(path: Path, front: Frontmatter) -> Listing:
    name = front.data.get("name")
    return Listing((name if isinstance(name, str) else path.parent.name,))


def _load_problems(path: Path, front: Frontmatter) -> Iterator[Problem]:
    """Nobody has watched this host load a skill, so none of these is an error."""
    if not front.length:
        message = "the file does not begin with frontmatter, so it has no description"
        yield Problem("frontmatter", message, "put `---` on the first line", severity=WARNING)
    elif front.error:
        yield invalid_yaml(front)
    elif not front.data.get("description"):
        message = "without a `description`, the model cannot tell when to load the skill"
        yield Problem("frontmatter", message, "add one", severity=WARNING)
    yield from name_mismatch(path, front, "hosts differ on which one counts")
    yield from cut_at_comment(front)


def _values(tool: str, args: Args, spawned: Set[str]) -> Iterator[Problem]:
    entries = args.get("Subagents")
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, Mapping):
            yield from (one._replace(key="Subagents") for one in _subagent_problems(entry))


def _subagent_problems(entry: Args) -> Iterator[Problem]:
    for key, value in entry.items():
        param = SUBAGENT.params.get(key)
        if param is None:
            if right := next((name for name in SUBAGENT.params if is_typo(key, name)), None):
                yield Problem("unknown-argument", f"a subagent has no `{key}`", f"write `{right}`")
        elif param.choices and _is_one_word(value) and value not in param.choices:
            fix = f"use one of {', '.join(param.choices)}"
            yield Problem("bad-value", f'`{key}` cannot be "{value}"', fix)
    if entry.keys() >= {"Role", "Prompt"} and not any(is_typo(key, "TypeName") for key in entry):
        yield _NO_TYPE


def _is_one_word(value: object) -> bool:
    """As opposed to a variable, a placeholder or a list of choices."""
    is_quoted = isinstance(value, str) and not isinstance(value, Bare)
    return is_quoted and is_literal(value) and set(str(value)).isdisjoint(" |/")


FORMATS = (
    _Antigravity(
        name="captain",
        version=VERSION,
        basis="read from third-party schema dumps",
        covers=covers,
        catalogue=CATALOGUE,
        signs=Signs(
            own={"invoke_subagent", "manage_subagents", "define_subagent"},
            common={"send_message"},
        ),
        loader=Loader(_listing, _load_problems),
        invented={
            **dict.fromkeys(("spawn_subagent", "create_subagent"), "use `invoke_subagent`"),
            **dict.fromkeys(("kill_subagent", "list_subagents"), "use `manage_subagents`"),
            "wait_subagent": "end the turn; a subagent's message starts the next one",
        },
        unchecked={*FILE_TOOLS, "notify_user"},
        renamed={
            **dict.fromkeys(("to", "target", "conversationId"), "Recipient"),
            **dict.fromkeys(("content", "text"), "Message"),
            **dict.fromkeys(("depends_on", "blocked_by"), "dependencies"),
            "acceptance": "acceptanceCriteria",
        },
        shapes={
            frozenset({"Recipient", "Message"}): "send_message",
            frozenset({"Subagents"}): "invoke_subagent",
        },
        values=_values,
        claims=(
            Claim(r"(?s)\A(?!.*TypeName)(?=.*`(?:Role`, `Prompt|Prompt`, `Role)`)", _NO_TYPE),
            Claim(
                r"(?i)\bmachine[- ](?:verifiable|enforced)\b(?=[^.]{0,40}(?:gate|contract|task))",
                Problem(
                    "wrong-result",
                    "nothing on this host checks a gate or a contract",
                    "have the Captain run the commands and compare the paths itself",
                    severity=WARNING,
                ),
            ),
        ),
    ),
)
