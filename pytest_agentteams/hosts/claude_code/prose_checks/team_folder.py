"""The check `team-folder`."""

from collections.abc import Iterator

from ....rules.base import Severity
from ....skills.checks.base import PageCheck
from ....skills.checks.claims import Claim
from ....skills.files.markdown import Page
from ....skills.findings import SkillFinding
from ....skills.format import SkillFormat
from ....skills.prose.sentences import mentions
from ....skills.view import Declared
from ..releases import SESSION_FOLDER

_FOLDER = r"(?:\.claude/teams|(?:~|home\}?|config_dir\}?)/\.claude/tasks)/"
_CHOSEN_NAME = Claim(".claude/t", says=rf"{_FOLDER}(?!session)\w")
_PLACEHOLDER = Claim(
    ".claude/t", says=rf"{_FOLDER}[<{{$\[]{{1,3}}(?![\w-]{{0,20}}(?:session|list))\w"
)
# What a placeholder stands for. A bare `team_name` may be the one that the host returns.
_CHOOSES_A_NAME = (
    "teamcreate|teamdelete|team_name=|team_name:|team-name|team name|{team}|<team>|<name>|$arg"
)
_KNOWS_THE_NAME = "teams/session-|tasks/session-|session-<|session-{|task_list_id|implicit team"


class TeamFolder(PageCheck):
    """A path under `~/.claude/teams` or `~/.claude/tasks` holds a name that the skill chose.

    Since 2.1.178 the host names that folder `session-` and eight characters of the session's id.
    A skill that looks for its own name there finds no team.
    """

    name = "team-folder"
    severity = Severity.WARNING
    fix = "take `team_name` from the result of a spawn, or use `TaskList`"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if SESSION_FOLDER not in host.features:
            return
        places = list(_CHOSEN_NAME.places(page))
        if mentions(page, _CHOOSES_A_NAME) and not mentions(page, _KNOWS_THE_NAME):
            places += _PLACEHOLDER.places(page)
        for place in places:
            yield self.finding(
                place,
                "the team's folder is named `session-…`, whatever the skill calls it",
                is_minor=True,
            )
