"""What a skill for Antigravity's subagents has to get right."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType

from ...core.catalogue import Tool
from ...skills.files.frontmatter import Frontmatter
from ...skills.format import (
    Flaw,
    Listing,
    Loader,
    Signs,
    SkillFormat,
    cut_at_comment,
    invalid_yaml,
)
from .catalogue import CATALOGUE, VERSION, covers
from .files import FILE_TOOLS

_SUBAGENT_TOOLS = ("invoke_subagent", "send_message", "manage_subagents")


class _Antigravity(SkillFormat):
    """A format whose team tools are only those for subagents."""

    @cached_property
    def team_tools(self) -> dict[str, Tool]:
        """The board's names, such as `create_task`, are too common to be signs of this host."""
        return {name: self.catalogue.tools[name] for name in _SUBAGENT_TOOLS}


def _checks() -> list[ModuleType]:
    from . import skill_checks  # only a skill for this host needs them

    return [skill_checks]


def _listing(path: Path, front: Frontmatter) -> Listing:
    name = front.data.get("name")
    return Listing((name if isinstance(name, str) else path.parent.name,))


def _minor_flaws(front: Frontmatter) -> Iterator[Flaw]:
    """Nobody has watched this host load a skill, so none of these is an error."""
    if not front.length:
        message = "the file does not begin with frontmatter, so it has no description"
        yield Flaw(message, "put `---` on the first line")
    elif front.error:
        yield invalid_yaml(front)
    elif not front.data.get("description"):
        message = "without a `description`, the model cannot tell when to load the skill"
        yield Flaw(message, "add one")
    yield from cut_at_comment(front)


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
        loader=Loader(
            _listing, minor_flaws=_minor_flaws, name_clash="hosts differ on which one counts"
        ),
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
        checks=_checks,
    ),
)
