"""What a delegating skill has to get right."""

import re
from collections.abc import Iterator, Set
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from ...skills.files.frontmatter import Frontmatter
from ...skills.files.markdown import Page
from ...skills.files.repository import MAIN, Repository
from ...skills.findings import WARNING, Problem, SkillFinding
from ...skills.format import Args, Codes, Limit, Listing, Loader, Signs, SkillFormat
from ...skills.front_checks import invalid_yaml
from ...skills.prose.stance import Stance
from ...skills.prose.syntax import is_literal
from . import catalogue as tools
from .catalogue import GRANT, VERSION, covers
from .skill_agents import Team

MAX_NAME = 64
MAX_DESCRIPTION = 1024

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_COMPARED = 50  # names, in the search for the one that was meant
_IGNORED_KEYS = ("model", "effort", "paths", "hooks", "shell")
# Unquoted, only a name that fills its inline code or has a hyphen is surely no variable.
_ASSIGNEE = re.compile(
    r"""\bassignee["'`]?[ \t]*+(?:[:=]|set to)[ \t]*+"""
    r"""(?:`?["']([^"'\n]*+)["']|`([\w-]++)`|(\w++(?:-\w++)++|\w++(?=`)))"""
)
_NO_WAY_BACK = "cancel the task and add a new one"


def _team_findings(page: Page, repository: Repository) -> Iterator[SkillFinding]:
    team = Team(page, repository)
    yield from team.findings
    yield from _assignees(page, team)
    if team.names and tools.ADD in page.front.body and tools.RUN not in page.front.body:
        message = "the skill has tasks added, and never has them run"
        fix = "tell the coordinator to call `runBoard`, and to read its result"
        yield page.finding(Problem("wrong-result", message, fix, "agents", WARNING))


def _load_problems(path: Path, front: Frontmatter) -> Iterator[Problem]:
    if front.error and "twice" not in front.error:
        yield invalid_yaml(front)
    data = front.written if front.error else front.data
    description, name = str(data.get("description") or ""), data.get("name")
    if not description.strip() and not (front.error and "description" in data):
        yield Problem("wont-load", "the skill has no description", "add one", "description")
    if len(description) > MAX_DESCRIPTION:
        message = f"the description is over {MAX_DESCRIPTION:,} characters"
        yield Problem("wont-load", message, "shorten it", "description")
    if tag := _TAG.search(description):
        message = f"the description holds the tag `{tag[0][:40]}`"
        yield Problem("wont-load", message, "leave out the angle brackets", "description")
    if name is not None and not (_NAME.fullmatch(str(name)) and len(str(name)) <= MAX_NAME):
        message = f"a name is up to {MAX_NAME} lowercase letters, digits and single hyphens"
        yield Problem("wont-load", message, "rename the skill, or leave `name` out", "name")
    elif name is not None and path.name == MAIN and str(name) != path.parent.name:
        message = f"the skill is named `{name}` in the folder `{path.parent.name}`"
        yield Problem("wont-load", message, "give both the same name, or leave `name` out", "name")
    retired = [key for key in ("workers", "pattern") if key in data]
    for key in retired + ["context"] * (data.get("context") in ("fork", "pattern")):
        message = f"this use of `{key}` is retired"
        yield Problem("wont-load", message, "declare the team under `agents`", key)
    for key in filter(data.__contains__, _IGNORED_KEYS):
        yield Problem("frontmatter", f"the host warns about `{key}`", "remove it", key, WARNING)


def _assignees(page: Page, team: Team) -> Iterator[SkillFinding]:
    """Without a roster, the skill alone does not say which names the board takes."""
    seats = page.front.data.get("allowed-tools") or page.front.written.get("allowed-tools")
    tool_seats = re.findall(r"[\w.:-]+", str(seats)) if seats else team.tools - {GRANT}
    known = dict.fromkeys((*team.names, *tool_seats))
    for block in page.blocks if team.names else ():
        stance = Stance(block)
        for match in _ASSIGNEE.finditer(block.visible):
            name = match[match.lastindex or 0]
            if name not in known and is_literal(name) and not stance.disowns(*match.span()):
                close = get_close_matches(name[:MAX_NAME].lower(), islice(known, _COMPARED), n=1)
                message = f'the assignee "{name}" is not among `agents` or `allowed-tools`'
                fix = f'write "{close[0]}"' if close else "declare it, or leave the assignee unset"
                yield page.finding(Problem("bad-value", message, fix), block.line_at(match.start()))


def _values(tool: str, args: Args, spawned: Set[str]) -> Iterator[Problem]:
    for key in tools.PATCH.unused(args.get("patch", {})):
        message = f"`{tool}` silently drops `patch.{key}`"
        yield Problem("dropped-argument", message, _NO_WAY_BACK, "patch")


_TOOLS = {tool.name for tool in tools.TASK_TOOLS}

FORMATS = (
    SkillFormat(
        name="flow-state",
        version=VERSION,
        basis="observed",
        covers=covers,
        catalogue=tools.CATALOGUE,
        signs=Signs(own={tools.RUN, GRANT}, likely=_TOOLS, common={"agents", "assignee", "deps"}),
        loader=Loader(lambda path, front: Listing((path.parent.name,)), _load_problems),
        invented={
            **dict.fromkeys(("unblockTask", "resumeTask", "retryTask"), _NO_WAY_BACK),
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
        values=_values,
        team_findings=_team_findings,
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
