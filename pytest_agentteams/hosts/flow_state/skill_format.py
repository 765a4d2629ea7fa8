"""What a delegating skill has to get right."""

import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from ...skills.files.frontmatter import Frontmatter
from ...skills.files.repository import MAIN
from ...skills.format import (
    Args,
    Codes,
    Flaw,
    Limit,
    Listing,
    Loader,
    Signs,
    SkillFormat,
    invalid_yaml,
)
from . import catalogue as tools
from .catalogue import GRANT, MAX_NAME, NO_WAY_BACK, VERSION, covers

MAX_DESCRIPTION = 1024

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_IGNORED_KEYS = ("model", "effort", "paths", "hooks", "shell")


def _checks() -> list[ModuleType]:
    from . import skill_checks  # only a skill for this host needs them

    return [skill_checks]


def _keys(front: Frontmatter) -> Args:
    """Where the YAML is not valid, the keys as each line gives them."""
    return front.written if front.error else front.data


def _fatal_flaws(path: Path, front: Frontmatter) -> Iterator[Flaw]:
    data = _keys(front)
    description, name = str(data.get("description") or ""), data.get("name")
    if not description.strip() and not (front.error and "description" in data):
        yield Flaw("the skill has no description", "add one", "description")
    if len(description) > MAX_DESCRIPTION:
        message = f"the description is over {MAX_DESCRIPTION:,} characters"
        yield Flaw(message, "shorten it", "description")
    if tag := _TAG.search(description):
        message = f"the description holds the tag `{tag[0][:40]}`"
        yield Flaw(message, "leave out the angle brackets", "description")
    if name is not None and not (_NAME.fullmatch(str(name)) and len(str(name)) <= MAX_NAME):
        message = f"a name is up to {MAX_NAME} lowercase letters, digits and single hyphens"
        yield Flaw(message, "rename the skill, or leave `name` out", "name")
    elif name is not None and path.name == MAIN and str(name) != path.parent.name:
        message = f"the skill is named `{name}` in the folder `{path.parent.name}`"
        yield Flaw(message, "give both the same name, or leave `name` out", "name")
    retired = [key for key in ("workers", "pattern") if key in data]
    if data.get("context") in ("fork", "pattern"):
        retired.append("context")
    for key in retired:
        message = f"this use of `{key}` is retired"
        yield Flaw(message, "declare the team under `agents`", key)


def _minor_flaws(front: Frontmatter) -> Iterator[Flaw]:
    if front.error and "twice" not in front.error:
        yield invalid_yaml(front)
    for key in _IGNORED_KEYS:
        if key in _keys(front):
            yield Flaw(f"the host warns about `{key}`", "remove it", key)


_TOOLS = {tool.name for tool in tools.TASK_TOOLS}

FORMATS = (
    SkillFormat(
        name="flow-state",
        version=VERSION,
        basis="observed",
        covers=covers,
        catalogue=tools.CATALOGUE,
        signs=Signs(own={tools.RUN, GRANT}, likely=_TOOLS, common={"agents", "assignee", "deps"}),
        loader=Loader(lambda path, front: Listing((path.parent.name,)), _fatal_flaws, _minor_flaws),
        invented={
            **dict.fromkeys(("unblockTask", "resumeTask", "retryTask"), NO_WAY_BACK),
            **dict.fromkeys(("runTask", "drainBoard", "waitForTasks"), "use `runBoard`"),
            "createTask": "use `addTask`",
            "getTask": "use `listTasks`, or the result of `runBoard`",
            "deleteTask": "use `cancelTask`",
        },
        words={GRANT, "taskBoard", "taskId"},
        unchecked={tool.name for tool in tools.APP_TOOLS},
        renamed={
            **dict.fromkeys(("dependencies", "dependsOn", "depends_on", "blockedBy"), "deps"),
            **dict.fromkeys(("title", "subject", "description", "task"), "goal"),
            **dict.fromkeys(("agent", "owner", "worker"), "assignee"),
            "id": "taskId",
            "failTask.reason": "error",
        },
        advice={"awaiting_review": "use `parked`"},
        result_keys={"ok", "attempts", "tasks"},
        checks=_checks,
        codes=Codes(
            {*tools.CARRY_TASK_ID, tools.UNKNOWN_ASSIGNEE, tools.TOTAL_CAP, tools.ENQUEUED_CAP},
            r"[a-z_]+_cap_exceeded",
        ),
        limits=(
            Limit("tasks", tools.LIMITS["tasks"], setting="maxTotalTasks", key="tasks"),
            Limit(
                "pending tasks",
                tools.LIMITS["enqueued"],
                setting="maxEnqueuedTasks",
                key="enqueued",
            ),
        ),
    ),
)
