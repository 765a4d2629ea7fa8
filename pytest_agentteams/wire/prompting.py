"""How a host shows things to a model. A host's subclass overrides what it does its way."""

import json
from collections.abc import Mapping
from dataclasses import replace

from ..core.agent import Call, Result
from ..core.catalogue import Catalogue, Param, Type
from ..core.events import LEAD, USER, Mail, MailKind
from ..core.host import Setup
from .chat import Json, ToolSpec
from .skill import SkillFolder

_VALUES = [{"type": "string"}, {"type": "number"}, {"type": "object"}]
_SCHEMAS: dict[Type, Json] = {
    Type.STRING: {"type": "string"},
    Type.INTEGER: {"type": "integer"},
    Type.NUMBER: {"type": "number"},
    Type.BOOLEAN: {"type": "boolean"},
    Type.STRINGS: {"type": "array", "items": {"type": "string"}},
    Type.OBJECT: {"type": "object"},
    # Some servers refuse a property with no type.
    Type.ANY: {"anyOf": [*_VALUES, {"type": "array", "items": {"anyOf": _VALUES}}]},
}


class Prompting:
    """Turns skills, mail and results into the text that a model sees. This is the default form."""

    skill_root: str | None = None  # the folder of the workspace in which the host finds skills
    broken_json_ends_turn = False  # otherwise the model is told, and goes on

    def install(self, setup: Setup, skill: SkillFolder) -> Setup:
        """Put a skill where the host looks, so that the host decides whether it loads."""
        if self.skill_root is None:
            return replace(setup, skills={**setup.skills, skill.folder: skill.body})
        files = {f"{self.skill_root}/{skill.folder}/{at}": text for at, text in skill.files.items()}
        return replace(setup, files={**setup.files, **files})

    def full_name(self, skill: SkillFolder, name: str) -> str:
        """The name that a skill is listed under, given the one that the host found it by."""
        return name

    def body(self, skill: SkillFolder) -> str:
        """The instructions, as the host loads them."""
        return skill.body

    def as_typed(self, skill: SkillFolder, request: str) -> str | None:
        """What the Lead is shown, if this is a skill that only the user can start."""
        return None

    def system(self, member: str, skills: Mapping[str, str]) -> str:
        """`skills` has the description of each skill on offer. A body is shown only if loaded."""
        listing = [f"- {name}: {text}" for name, text in skills.items()]
        heading = ["", "Skills that you can load:"] if listing else []
        return "\n".join([self.introduce(member), *heading, *listing])

    def introduce(self, member: str) -> str:
        role = "the Lead of" if member == LEAD else f"{member}, a teammate in"
        return f"You are {role} a team of agents that share a workspace. Act through your tools."

    def describe(self, skill: SkillFolder) -> str:
        return " ".join(skill.frontmatter.get("description", "").split())

    def show_mail(self, mail: Mail) -> str:
        if mail.kind is MailKind.PROMPT:
            return mail.text
        return f"A {mail.kind} from {mail.sender}:\n{mail.text}"

    def read_mail(self, text: str, to: str, now: int) -> list[Mail]:
        """The reverse of `show_mail`, for a fake that is given the text at the time `now`."""
        return [Mail(MailKind.PROMPT, USER if to == LEAD else LEAD, to, text)]

    def show_result(self, result: Result) -> str:
        if not result.ok:
            return result.error
        value = result.value
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def after_result(self, call: Call, result: Result, bodies: Mapping[str, str]) -> str | None:
        """Text that the host adds after a call's result. `bodies` are those of the skills."""
        return None


def tool_specs(catalogue: Catalogue) -> list[ToolSpec]:
    return [
        ToolSpec(
            tool.name,
            tool.doc,
            {
                "type": "object",
                "properties": {name: _schema(param) for name, param in tool.params.items()},
                "required": [name for name, param in tool.params.items() if param.required],
            },
        )
        for tool in catalogue.tools.values()
    ]


def _schema(param: Param) -> Json:
    schema = dict(_SCHEMAS[param.type])
    if param.choices:
        schema["enum"] = list(param.choices)
    if param.bounds:
        schema["description"] = "From {} to {}.".format(*param.bounds)
    if param.only_with:
        schema["description"] = "Only if {} is {}.".format(*param.only_with)
    return schema
