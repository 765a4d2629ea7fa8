"""What changed in Claude Code's teams, release by release.

The rows are read from the package's type declarations and changelog. Where the exact release is
not known, a row has the one that gives no false error: the last possible for what went, and the
first possible for what came.
"""

from ...core.catalogue import Param, Tool, Type
from ...core.events import Intent
from ...skills.changes import (
    ArgumentAdded,
    ArgumentRemoved,
    ArgumentRenamed,
    Change,
    FeatureAdded,
    FeatureRemoved,
    ToolAdded,
    ToolRemoved,
    ToolRenamed,
    ToolReshaped,
)
from ...skills.format import Args
from ...skills.prose.syntax import Opaque
from .catalogue import FORMS, LEGACY_CATALOGUE

BROADCAST = "a message to `*` reaches every teammate"
LOOSE_TYPE_NAMES = "`subagent_type` ignores case and separators"
PLUGINS_AMONG_SKILLS = "a folder with a plugin's manifest in `.claude/skills` is a plugin"
RESERVED_NAMES = "no teammate can have a name that means the Lead or the user"
STOP_BY_NAME = "`TaskStop` takes a teammate's name"
FORK_TYPE = "`fork` is an agent type"
IDLE_TEXT = "an idle notice carries the teammate's final text"
SESSION_FOLDER = "the team's folder is named after the session"
DELEGATE_MODE = "the Lead can be put in delegate mode"
BOARD_FLAG = "the board has a flag of its own"
APPROVES_PLANS = "the host approves a teammate's plan by itself"
LEADS_MODEL = "a teammate has the Lead's model by default"
WITHHELD_MAIL = "the Lead's mail is withheld if the last teammate leaves during its turn"

OLD_TYPES = ("message", "broadcast", *FORMS)  # of a message, up to 2.1.74

_TEAMMATE = Tool(
    "Teammate",
    Intent.OTHER,
    "Form a team, or clean it up.",
    Param("operation", required=True),
    Param("team_name"),
    Param("description"),
    Param("agent_type"),
    shown=("operation",),
)
_TYPED_SEND = Tool(
    "SendMessage",
    Intent.SEND,
    "Send a message of some `type`, whose other arguments stand beside it.",
    Param("type", required=True, choices=OLD_TYPES),
    Param("recipient"),
    Param("content"),
    Param("summary"),
    Param("request_id"),
    Param("approve", Type.BOOLEAN),
    subject="recipient",
    text="content",
)

CHANGES: tuple[Change, ...] = (
    ToolRemoved("2.1.33", _TEAMMATE, "spawn a teammate by name, and use `SendMessage`"),
    ToolAdded("2.1.33", "TeamCreate"),
    ToolAdded("2.1.33", "TeamDelete"),
    ToolRenamed("2.1.63", "Task", "Agent"),
    ToolReshaped("2.1.75", _TYPED_SEND),  # which also had `type`, and a protocol's own arguments
    ArgumentRenamed("2.1.75", "SendMessage", "recipient", "to"),
    ArgumentRenamed("2.1.75", "SendMessage", "content", "message"),
    ArgumentRemoved("2.1.77", "Agent", Param("resume"), "send that agent a message instead"),
    FeatureAdded("2.1.140", LOOSE_TYPE_NAMES),
    FeatureAdded("2.1.157", PLUGINS_AMONG_SKILLS),
    FeatureRemoved("2.1.177", BROADCAST),
    ToolRemoved(
        "2.1.178",
        LEGACY_CATALOGUE.tools["TeamCreate"],
        "remove it; the team is implicit, and a named `Agent` joins it",
    ),
    ToolRemoved(
        "2.1.178",
        LEGACY_CATALOGUE.tools["TeamDelete"],
        "remove it; send each teammate a `shutdown_request`",
    ),
    ArgumentRemoved(
        "2.1.178",
        "Agent",
        Param("team_name"),
        "remove it; there is one team, and it is implicit",
        is_obsolete=True,
    ),
    FeatureAdded("2.1.178", RESERVED_NAMES),
    FeatureAdded("2.1.178", SESSION_FOLDER),
    FeatureAdded("2.1.198", STOP_BY_NAME),
    ArgumentRemoved(
        "2.1.212",
        "Agent",
        Param("mode"),
        "remove it; a teammate has the Lead's permission mode",
        is_obsolete=True,
    ),
    FeatureAdded("2.1.232", FORK_TYPE),
    ArgumentAdded("2.1.236", "SendMessage", "notify_when_idle"),
    FeatureAdded("2.1.241", IDLE_TEXT),
    ToolRemoved("2.1.280", "TaskOutput", "remove it; a result arrives by itself, as a message"),
    ArgumentAdded("2.1.291", "Agent", "effort"),
    # These were observed on 2.1.358, and may be older.
    FeatureRemoved("2.1.358", DELEGATE_MODE),
    FeatureAdded("2.1.358", BOARD_FLAG),
    FeatureAdded("2.1.358", APPROVES_PLANS),
    FeatureAdded("2.1.358", LEADS_MODEL),
    FeatureAdded("2.1.358", WITHHELD_MAIL),
)


def old_type_of(args: Args) -> str:
    """Which of `OLD_TYPES` a call's `type` is, with or without quotes, or "" for none."""
    kind = args.get("type")
    name = kind.text if isinstance(kind, Opaque) else kind
    return str(name) if name in OLD_TYPES else ""
