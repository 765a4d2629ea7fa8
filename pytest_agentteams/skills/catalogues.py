"""Users' catalogues, for hosts that we do not model."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from ..core.catalogue import Catalogue, Param, Tool, Type
from ..core.events import Intent
from ..errors import canonical
from ..schema import Many, Schema, one_of
from ..yamlfile import Document
from .files.frontmatter import Frontmatter
from .format import AbsentTool, Flaw, Listing, Loader, Signs, SkillFormat, invalid_yaml
from .prose.names import is_compound

_TYPES = {kind.name.lower(): kind for kind in Type}


class _Argument(Schema):
    """One argument of a tool, as a catalogue file gives it."""

    type: Annotated[str, one_of("type", lambda: _TYPES)] = "any"
    required: bool = False
    choices: Many[str] = ()
    range: tuple[int, int] | None = None
    was: Many[str] = ()

    def param(self, name: str) -> Param:
        kind = Type.NUMBER if self.range and self.type != "integer" else _TYPES[self.type]
        return Param(name, kind, required=self.required, choices=self.choices, bounds=self.range)


class _File(Schema):
    """A whole catalogue file."""

    format: Literal[1] = 1
    host: str
    version: str = ""
    tools: dict[str, dict[str, Any] | Many[str] | None]
    removed: dict[str, str] = {}
    others: Many[str] = ()


def load_catalogue(path: Path) -> SkillFormat:
    document = Document.read(path)
    spec = _File.parse(document)
    declared = {name: _arguments(document, name, given) for name, given in spec.tools.items()}
    tools = [
        Tool(name, Intent.OTHER, "", *(argument.param(key) for key, argument in arguments.items()))
        for name, arguments in declared.items()
    ]
    return SkillFormat(
        name=canonical(spec.host),
        version=spec.version,
        basis="your catalogue",
        covers=spec.version.__eq__,
        catalogue=Catalogue.of(*tools, others=spec.others),
        signs=Signs(likely=set(filter(is_compound, (*spec.tools, *spec.removed)))),
        loader=Loader(_listing, minor_flaws=_minor_flaws),
        removed={
            name: AbsentTool(f"use `{new}`", successor=new)
            if new in spec.tools
            else AbsentTool(new or "remove it")
            for name, new in spec.removed.items()
        },
        strict=spec.tools.keys(),
        renamed={
            f"{name}.{old}": key
            for name, arguments in declared.items()
            for key, argument in arguments.items()
            for old in argument.was
        },
    )


def _arguments(
    document: Document, tool: str, given: Collection[str] | None
) -> dict[str, _Argument]:
    if not isinstance(given, dict):
        return dict.fromkeys(given or (), _Argument())
    own = Document({"tools": {tool: given}}, document.path, document.text)
    return {name: _Argument.parse(own, "tools", tool, name) for name in given}


def _listing(path: Path, front: Frontmatter) -> Listing:
    return Listing((str(front.data.get("name", path.parent.name)),))


def _minor_flaws(front: Frontmatter) -> list[Flaw]:
    """How that host takes broken YAML is not known, so it is only a warning."""
    return [invalid_yaml(front)] if front.error else []
