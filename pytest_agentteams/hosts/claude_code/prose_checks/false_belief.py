"""The cases of `false-belief` on Claude Code."""

from ....skills.checks.claims import Claim
from ....skills.checks.false_belief import NO_STOP_NOTICE, STOP_RELEASES_TASKS, FalseBelief
from ....skills.prose.sentences import LEAD, MEMBER
from ..releases import APPROVES_PLANS, LEADS_MODEL

_CANNOT = r"\b(?:cannot|can't|can not|(?:is|are) unable to|won't be able to|will not be able to)"
_TAKE = r"(?:be )?(?:claim|start|begin|begun|pick|take|complet|work|run|execut)"
_PREVENTS = (
    r"\b(?:prevents?|refuses?|rejects?|enforce[sd]?|guarantees?|ensures?|won't let|will not let"
    r"|does(?: not|n't) (?:let|allow))\b"
)
_BLOCKERS = r"blocker|blocked|blockedby|dependenc|prerequisite"
_MODELS = r"(?:sonnet|opus|haiku)"

_ADVISORY = Claim(
    topic="block|depend|prerequisite|依赖|依存|의존",
    about=(rf"{_BLOCKERS}|依赖|依存|의존", r"task|board|blockedby|任务|タスク|작업"),
    says=(
        rf"{_CANNOT} {_TAKE}|\b(?:not |un)claimable"
        r"|(?:board|system|host|runtime|claude code|task ?list|taskupdate|blockedby"
        r"|dependenc(?:y|ies)|blockers?)"
        rf"(?: (?!and |not |never |\w+n't )[\w-]+){{0,2}} {_PREVENTS}"
        r"|\benforced (?:by|via|through|with) (?:the )?(?:board|system|host|runtime|task"
        r"|(?:add)?blockedby|dependenc)"
        r"|blockedby\W{0,2} to (?:enforce|prevent|guarantee)"
        r"|\b(?:waits?|held(?: back)?) automatically|\bautomatically (?:waits?|held)\b"
        r"|(?:无法|不能)被?(?:认领|领取|开始)|(?:開始|着手)でき(?:ない|ません)|시작할 수 없"
    ),
    unless=(
        r"hook|advisory|\b(?:if|when) (?:you|it|a \w+|the \w+) (?:cannot|can't)|\bbd\b|beads"
        r"|issue|circular|cycle|(?:not|n't) (?:\w+ or )?(?:lock|enforce)"
    ),
    message="blockers are only advice: the host lets a blocked task be started and completed",
    fix="tell teammates to check `blockedBy` before they start",
)
_LOCKING = Claim(
    topic="claim|same task|taskupdate",
    says=(
        r"\b(?:uses?|with|by|via|through|has) (?:file[ -]?)?lock(?:s|ing)\b"
        r"|\b(?:file[ -]?)?lock(?:s|ing) (?:\w+ )?(?:prevents?|ensures?|guarantees?)"
        r"|\b(?:is|are) atomic\b|\batomic(?:ally)? (?:task )?claim"
        r"|\bclaims? (?:\w+ ){0,2}atomically"
        r"|\bonly one (?:\w+ ){1,2}(?:succeeds|wins|can claim|will succeed)"
    ),
    unless=r"\bbd\b|beads|flock|mkdir|sqlite|script|\.lock|lock ?file|hook",
    message="a claim locks nothing: two teammates that claim one task both succeed",
    fix="have the Lead assign each task",
)
_CREATES_WITH_LINKS = Claim(
    topic="taskcreate",
    says=(
        r"\btaskcreate\b(?! ?[({])(?:(?! then | after)[^;│→(]){0,60}?"
        r"\b(?:with|set(?:ting)?|pass(?:ing)?|including)\b[^;│→]{0,60}?"
        r"\b(?:(?:add)?blockedby|an owner)\b(?! ?[:=])"
    ),
    unless=r"taskupdate|\bdrop|\bignor",
    message="`TaskCreate` drops blockers and owners without a word",
    fix="create the task, and then set them with `TaskUpdate`",
)
_FILE_LOCKS = Claim(
    topic="file lock|file-lock|are locked",
    about=(r"team", r"\b(?:edit|writ|refactor|conflict|overwrit)"),
    says=r"\b(?:native|built-in|automatic) file[ -]?lock|files are locked",
    unless="claim",
    message="the host locks no file, and one teammate can overwrite another's work",
    fix="give each file to one teammate",
)
_PLAN_APPROVAL = Claim(
    topic="approv|reject",
    about=(
        r"\bplans?\b|plan_approval",
        rf"{MEMBER}|plan_approval|(?:their|each|every|require) plan",
    ),
    says=(
        rf"{LEAD} (?:(?:must|will|can|then|should|to|reviews?|and|either) )*(?:approves?"
        r"|rejects?)\b"
        r"|\b(?:approve|reject)s? (?:or reject )?(?:an?|each|the|every) teammate's plan"
        r"|\breview(?:ing)? (?:\w+ ){0,3}plan_approval_re"
        r"|\brequires? plan approval|\bwait for (?:the |a )?plan.approval"
        rf"|\bapproved by the {LEAD}|{LEAD}(?:'s)? approval"
        rf"|{LEAD} responds with plan_approval_response"
    ),
    unless=r"\buser\b|human|automatic|by itself|plan\.md|plan file|sendmessage(?!.*plan_approval)",
    message="the host approves a teammate's plan by itself, before the Lead reads it",
    fix="have the teammate send its plan as a message, and wait for a reply",
    is_false_on=lambda host: APPROVES_PLANS in host.features,
)
_DEFAULT_MODEL = Claim(
    topic="default|inherit",
    about=(r"team-?mate", rf"{_MODELS}|\bmodel"),
    says=(
        rf"\bdefaults? (?:\w+ ){{0,3}}(?:to|is) (?:claude )?{_MODELS}"
        rf"|\b(?:use|run on|get|are)s? {_MODELS} (?:by default|unless)|by default\W+"
        rf"(?:\w+ ){{1,3}}{_MODELS}"
        r"|\b(?:do not|don't|does not|doesn't|never) inherit (?:[\w'/]+ ){0,3}/?model"
    ),
    unless=r"\bwe\b|\bour\b|this skill|config|--model|^\W*default to",
    message="a teammate that is given no `model` has the Lead's",
    fix="pass `model` in the spawn",
    is_false_on=lambda host: LEADS_MODEL in host.features,
)
_READ_ONLY = Claim(
    topic="explore",
    about=(
        r"\bexplore\b(?:\W+\w+){0,3}\W+teammate|teammates?\b(?:\W+\w+){0,4}\W+(?:type|as)\W+explore\b",
    ),
    says=rf"read-only|{_CANNOT} (?:write|edit|modify|change)",
    unless=r"sub-?agent\b|full",
    message="a teammate of the type `Explore` can write",
    fix="use an agent file that lists its `tools`",
)
_SHARED_CONTEXT = Claim(
    topic="inherit|history|conversation|loaded",
    about=(r"team-?mates?\b",),
    says=(
        rf"(?<=mate )(?:s )?(?:inherit|see|share|get)s? (?:your|the {LEAD}'s) (?:\w+ )?"
        r"(?:conversation|history|context)"
        rf"|(?<=mates )(?:\w+ )?(?:inherit|see|share|get|have) (?:your|the {LEAD}'s) (?:\w+ )?"
        r"(?:conversation|history|context|loaded skills)"
    ),
    unless=r"\bfork",
    message="a teammate sees nothing of the Lead's conversation, or of the skills that it loaded",
    fix="put what it needs in its prompt",
)
_INTERRUPTS = Claim(
    topic="interrupt|mid-turn|mid-task|immediately|instantly|real time|real-time",
    about=(r"messag", MEMBER),
    says=(
        r"messages? (?:\w+ )?interrupts?\b|\b(?:arrive|delivered|reach|received?|seen?|read)s? "
        r"(?:\w+ ){0,3}"
        r"(?:mid-(?:turn|task)|(?:immediately|instantly),? even)"
    ),
    unless=r'queue|between|"main"|\bmain\b',
    message="a message is read only between its recipient's turns",
    fix="use `TaskStop` to stop work that is under way",
)
_NO_PEER_MAIL = Claim(
    topic="each other|one another|peer",
    about=(r"team-?mates\b",),
    says=rf"(?<=mates ){_CANNOT} (?:\w+ )?(?:message|talk|communicate|reach|send)",
    message="teammates can message each other",
    fix='if they should not, write "must not"',
)
_EXITS_UNASKED = Claim(
    topic="automatically|on their own|on its own|themselves|itself|auto-",
    about=(r"team-?mates?\b",),
    says=(
        r"(?<=mates )(?:will |are )?(?:automatically (?:exit|terminate|shut down)"
        r"|auto-(?:exit|terminate)"
        r"|(?:exit|terminate|shut down) (?:automatically|on their own|by themselves))"
    ),
    unless=r"session|shutdown_|approv|hook",
    message="a teammate that has finished goes idle, and stays until it is shut down",
    fix="send each a `shutdown_request`",
)


class ClaudeCodeBeliefs(FalseBelief):
    """What skills say of Claude Code, and its recordings contradict."""

    claims = (
        _ADVISORY,
        _LOCKING,
        _CREATES_WITH_LINKS,
        _FILE_LOCKS,
        _PLAN_APPROVAL,
        _DEFAULT_MODEL,
        _READ_ONLY,
        _SHARED_CONTEXT,
        _INTERRUPTS,
        _NO_PEER_MAIL,
        _EXITS_UNASKED,
        NO_STOP_NOTICE,
        STOP_RELEASES_TASKS,
    )
