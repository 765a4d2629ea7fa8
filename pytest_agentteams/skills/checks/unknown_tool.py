"""The check `unknown-tool`."""

import re
from collections.abc import Iterator

from ..edits import Edits, rename_tool
from ..files.markdown import Page, per_page
from ..findings import Place, SkillFinding
from ..format import is_typo
from ..prose.calls import Use
from ..prose.names import Meaning
from ..view import SkillView
from .base import Check


class UnknownTool(Check):
    """The host has no such tool: it is misspelt, made up, or another host's.

    A call, an order to call, or a misspelling in inline code is an error. A name under
    `allowed-tools` is a warning.
    """

    name = "unknown-tool"
    fix = "use one of the host's tools, or list your own under `tools` in the settings"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        place = Place.in_frontmatter(skill.main, "allowed-tools")
        for name, meaning in skill.allowed_tools():
            if meaning.is_wrong and not meaning.is_removed and not meaning.needs_call:
                yield self.finding(place, _message(name, meaning), meaning.fix, as_warning=True)
        for page, use in skill.wrong_names():
            if use.meaning.needs_call and _is_own_function(page, use):
                continue
            if not use.meaning.is_removed and _is_taken_for_a_tool(skill, page, use):
                place = Place.at_line(page, use.line())
                message = _message(use.name, use.meaning)
                yield self.finding(place, message, use.meaning.fix, edits=_respelling(page, use))


def _is_own_function(page: Page, use: Use) -> bool:
    """The page defines it, or a program awaits it."""
    is_awaited = bool(use.block.language) and use.prefix.endswith("await ")
    return is_awaited or use.name in _defined(page)


@per_page
def _defined(page: Page) -> set[str]:
    code = "\n".join(block.text for block in page.blocks if block.kind == "code")
    return set(re.findall(r"\b(?:def|function|func|fn|const) ++(\w++)", code))


def _respelling(page: Page, use: Use) -> Edits:
    """Only in a call, with an argument of the tool that its name is one slip from."""
    tool = use.meaning.tool
    if tool and is_typo(use.name, tool.name) and use.args.keys() & tool.params.keys():
        return rename_tool(page, use, tool.name) if use.meaning.is_sure else ()
    return ()


def _is_taken_for_a_tool(skill: SkillView, page: Page, use: Use) -> bool:
    if use.arguments is not None:
        return True
    is_quoted = use.block.span_at(use.start) == (use.start, use.end)
    if use.is_ordered and (is_quoted or "_" in use.name):
        return True
    return is_quoted and not use.meaning.needs_call and not skill.doubts(page, use)


def _message(name: str, meaning: Meaning) -> str:
    if meaning.other_host:
        return f"`{name}` is a tool of {meaning.other_host}, not of this host"
    return f"the host has no tool named `{name}`"
