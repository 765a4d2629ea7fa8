"""The teams that a draft starts from, as `templates.yaml` has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ...policy.moves import Moves
from ...yamlfile import Document

RuleData = dict[str, Any]  # a rule, with the keys that it has in a protocol file


@dataclass(frozen=True)
class Template:
    """One shape of team. Its rules fit any sample of work."""

    name: str
    summary: str
    members: Sequence[str]  # for a skill that names none
    rules: Mapping[str, Sequence[RuleData]]  # by role
    has_pool: bool = False  # its tasks are for whoever claims them

    def rules_for(self, moves: type[Moves]) -> dict[str, list[RuleData]]:
        """Those that have a use on a host. Each `says` is what a skill would have to say."""
        applies = {None: True, "wait": moves.can_wait, "dismiss": moves.must_dismiss}
        applies["no board"] = not moves.has_board
        return {
            role: [_as_in_a_file(rule) for rule in rules if applies[rule.get("only")]]
            for role, rules in self.rules.items()
        }

    def clues_to(self, says: str) -> Sequence[str]:
        """Patterns that a sentence with the meaning of that `says` is likely to fit."""
        clues = {rule["says"]: rule["clues"] for rules in self.rules.values() for rule in rules}
        return list(clues[says])


def _as_in_a_file(rule: RuleData) -> RuleData:
    return {key: value for key, value in rule.items() if key not in ("only", "clues")}


@cache
def templates() -> dict[str, Template]:
    entries = Document.read(Path(__file__).with_name("templates.yaml")).data
    return {name: Template(name, **entry) for name, entry in entries.items()}
