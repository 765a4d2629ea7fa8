"""A first draft of a protocol: a template, with what can be read from the skill filled in.

Every `says` is left empty, and such a file does not load. A guessed quote would hold, and so turn
the check green for a team that the skill never describes. The guesses are comments instead.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ...core.events import LEAD
from ...core.naming import role_of
from ...errors import InputError
from ...files import write_text
from ...hosts import find_host
from ...project.discovery import PROTOCOL_SUFFIXES
from ...skills.files.repository import MAIN
from ...text import printable
from ..format import ProtocolFile
from ..vocabulary import TARGETS, TEAMMATE
from .reading import Sentence, SkillReading
from .templates import RuleData, Template

MAX_MEMBERS = 3  # a larger sample is slower to search, and seldom shows more
REVIEWER = "reviewer"  # the role of that name in a template
_REVIEWS = re.compile(r"review|verif|check|critic|audit|^qa\b")
_MEMBER = re.compile(r"[a-z][a-z0-9_-]*")
_PLAIN = re.compile(r"(?!(?i:true|false|null)$)(?:\.\./)*[A-Za-z][\w./@ -]*(?<! )", re.ASCII)
_GUESS_WIDTH = 120

_HEADER = """\
# A draft from the template `{name}`. {summary}.
# It does not load until every `says` quotes a few words of the skill. For each rule:
#   - if the skill says this, quote it (a guess is only a place to look);
#   - if the skill says something else, change the rule;
#   - if the skill is silent, delete the rule, or the check will miss that gap.
# Then add a rule for whatever else the skill tells the team. The words for it are in
# `agentteams list events` and `agentteams list moves`."""


def write_draft(path: Path, template: Template, host: str | None = None) -> Path:
    """Write one beside a skill, which is given by its folder or its Markdown file."""
    main = Path(os.path.abspath(path / MAIN if path.is_dir() else path))  # noqa: PTH100 (keeps links)
    if not main.exists():
        raise InputError(f"there is no {MAIN} in this folder", path)
    if main.suffix.lower() != ".md":
        raise InputError("give a skill's folder or Markdown file, to start a protocol for it", path)
    name = main.parent.name if main.name == MAIN else main.stem
    target = main.with_name(name + PROTOCOL_SUFFIXES[0])
    if os.path.lexists(target):
        raise InputError("this protocol exists already; rename it to start another", target)
    write_text(target, "\n".join(_lines(SkillReading(main, host), template)) + "\n")
    return target


def _lines(reading: SkillReading, template: Template) -> Iterator[str]:
    host = reading.host
    assert host.moves is not None
    rules = template.rules_for(host.moves)
    mark = host.moves.number_mark
    usual = [member.replace("-", mark) for member in template.members]
    members = list(filter(_is_usable, reading.members))
    if REVIEWER in rules:
        reviewer = role_of(next(filter(_REVIEWS.search, members), REVIEWER))
        members = [member for member in members if role_of(member) != reviewer]
        rules = _with_reviewer(rules, reviewer)

    yield _HEADER.format(name=template.name, summary=template.summary)
    yield f"skill: {_yaml(list(reading.files))}"
    yield f"host: {host.name if find_host(host.name).label == host.label else host.label}"
    if template.has_pool:
        yield from _pool(_most_numerous_role(members or usual), mark)
    else:
        yield from _chain(members[:MAX_MEMBERS], usual, mark)
    for role, entries in rules.items():
        yield from ("", f"{_yaml(role)}:")
        for rule in entries:
            yield from _rule(rule, reading.guess(template.clues_to(rule["says"])))


def _is_usable(member: str) -> bool:
    """A protocol has its own meaning for some names, and `team-lead` is no teammate."""
    role, taken = role_of(member), [*TARGETS, TEAMMATE, *ProtocolFile.known_keys()]
    is_taken = role.endswith(f"-{LEAD}") or get_close_matches(role, taken, cutoff=0.9)
    return bool(_MEMBER.fullmatch(member)) and not is_taken


def _with_reviewer(rules: Mapping[str, list[RuleData]], name: str) -> dict[str, list[RuleData]]:
    def renamed(rule: RuleData) -> RuleData:
        return rule | {"do": f"order {name}"} if rule["do"] == f"order {REVIEWER}" else rule

    return {
        name if role == REVIEWER else role: list(map(renamed, entries))
        for role, entries in rules.items()
    }


def _most_numerous_role(members: Sequence[str]) -> str:
    roles = list(map(role_of, members))
    return max(roles, key=roles.count)


def _pool(role: str, mark: str) -> Iterator[str]:
    """More tasks than workers, so that they compete."""
    yield f"team: {_yaml([f'{role}{mark}1', f'{role}{mark}2'])}"
    yield "tasks:  # a small sample of work"
    for number in (1, 2, 3):
        yield f"  part-{number}: {_yaml({'by': role})}"


def _chain(members: Sequence[str], usual: Sequence[str], mark: str) -> Iterator[str]:
    """Each task waits for another member's, which is where most teams stall."""
    if len(members) == 1:
        members = [f"{role_of(members[0])}{mark}{number}" for number in (1, 2)]
    yield "tasks:  # a small sample of work"
    for number, member in enumerate(members or usual, 1):
        after = {"after": f"part-{number - 1}"} if number > 1 else {}
        yield f"  part-{number}: {_yaml({'by': member, **after})}"


def _rule(rule: RuleData, guess: Sentence | None) -> Iterator[str]:
    yield f"  # {rule['says']}"
    if guess:
        yield _comment(f"  #   guess, {guess.place}: {printable(guess.text, _GUESS_WIDTH)}")
    yield f"  - {_yaml(rule | {'says': ''})}"


def _comment(text: str) -> str:
    """YAML refuses some characters even in a comment."""
    return "".join(filter(str.isprintable, printable(text)))


def _yaml(value: Any) -> str:
    """On one line, with quotation marks only where they may be needed."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_yaml, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)
