"""How DSH finds and loads skills. It drops a broken one without a word."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...core import paths
from ...core.events import Event, SkillLoaded
from ...core.workspace import Workspace
from ...skills.files.frontmatter import Frontmatter, read_frontmatter
from ...skills.format import Flaw, invalid_yaml
from ..toolkit import Args
from .catalogue import refusal
from .validation import KEBAB_CASE

PROJECT_ROOTS = (".dsh/skills", ".agents/skills")  # the first wins
MAX_DESCRIPTION = 500  # the characters of a skill's description that a model is shown
_LAYOUT = re.compile(r"[^/]+/SKILL\.md|[^/]+\.md")
_RETIRED_KEYS = {
    "userInvocable": "user-invocable",
    "disableModelInvocation": "disable-model-invocation",
    "modelInvocable": "disable-model-invocation",
}
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


class Skill(NamedTuple):
    """A skill that the host has accepted. A `hidden` one is not offered to a model."""

    name: str
    body: str
    folder: str = ""
    hidden: bool = False


class Skills:
    """The `skill` tool, over the skills in the workspace and those that a scenario gives."""

    def __init__(
        self, workspace: Workspace, given: Mapping[str, str], emit: Callable[[Event], None]
    ) -> None:
        self._workspace = workspace
        self._given = given
        self._emit = emit

    def offered(self) -> tuple[str, ...]:
        return tuple(name for name, skill in self._discover().items() if not skill.hidden)

    def load(self, actor: str, args: Args) -> str:
        name = args["name"]
        if not KEBAB_CASE.fullmatch(name):
            raise refusal(None, f'"{name}" cannot be the name of a skill')
        skill = self._discover().get(name)
        if skill is None:
            raise refusal(None, f'there is no skill named "{name}"')
        if skill.hidden:
            raise refusal(None, f'a model may not load the skill "{name}"')
        self._emit(SkillLoaded(actor, name))
        return (
            f'<skill_content name="{name}">\n'
            f"<skill_resources>\nIts paths are relative to {paths.absolute(skill.folder)}\n"
            f"</skill_resources>\n\n<skill_instructions>\n{skill.body.strip()}\n"
            "</skill_instructions>\n</skill_content>"
        )

    def _discover(self) -> dict[str, Skill]:
        found: dict[str, Skill] = {}
        for root in filter(self._workspace.is_folder, PROJECT_ROOTS):
            for path in sorted(self._workspace.under(root)):
                is_placed = _LAYOUT.fullmatch(path.removeprefix(f"{root}/"))
                if is_placed and (skill := _parse(self._workspace.files[path].text)):
                    found.setdefault(skill.name, skill._replace(folder=path.rpartition("/")[0]))
        for name, body in self._given.items():
            found.setdefault(name, Skill(name, body, f"{PROJECT_ROOTS[0]}/{name}"))
        return found


def reasons_to_drop(front: Frontmatter) -> Iterator[Flaw]:
    def dropped(why: str, fix: str, key: str = "") -> Flaw:
        return Flaw(f"the host drops this skill: {why}", fix, key)

    if not front.is_exact:
        why = "its frontmatter is missing, unclosed, or not at the very top"
        yield dropped(why, "put `name` and `description` between two lines of exactly `---`")
        return
    if front.error:
        invalid = invalid_yaml(front)
        yield dropped(invalid.message, invalid.fix, invalid.key)
        return
    for key in ("name", "description"):
        if not isinstance(front.data.get(key), str) or not front.data[key]:
            yield dropped(
                f"`{key}` is missing or is not text", f"give it a `{key}`, in quotes", key
            )
    name = front.data.get("name")
    if isinstance(name, str) and name and not KEBAB_CASE.fullmatch(name):
        fix = "use lower-case letters and digits, joined by single hyphens"
        yield dropped(f"the name `{name}` is not kebab-case", fix, "name")
    for key, current in _RETIRED_KEYS.items():
        if key in front.data:
            yield dropped(f"the key `{key}` is retired", f"use `{current}`", key)
    for key in ("disable-model-invocation", "user-invocable"):
        if _flag(front, key) not in _TRUE + _FALSE:
            yield dropped(f"`{key}` is not a boolean", "write true or false", key)


def loaded(front: Frontmatter) -> Skill | None:
    if any(reasons_to_drop(front)):
        return None
    hidden = _flag(front, "disable-model-invocation") in _TRUE
    return Skill(front.data["name"], front.body, hidden=hidden)


def _flag(front: Frontmatter, key: str) -> str:
    return str(front.data.get(key, False)).lower()


@lru_cache(maxsize=256)
def _parse(text: str) -> Skill | None:
    return loaded(read_frontmatter(text))
