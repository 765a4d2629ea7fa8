"""Accepts a reworded passage, by rewriting the `says` that quotes it and nothing else."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ...errors import InputError, pick
from ...files import read_exactly, write_text
from ...skills.prose import negation
from ...yamlfile import MAX_SIZE, parse_yaml
from ..citations import CitedRules
from ..model import Reaction


def accept(path: Path, cited: CitedRules, names: Sequence[str]) -> list[str]:
    """`names` are such as `lead.3`. All are accepted or none is. Says what became of each."""
    rules = {rule.name: rule for rule in cited.written}
    text = original = read_exactly(path, MAX_SIZE)
    lines = []
    for name in dict.fromkeys(names):
        rule = rules[pick("rule", name, rules)]
        citation = cited.citations[rule]
        if citation.holds:
            lines.append(f"{rule.name} holds already.")
        else:
            text = _with_quote(text, rule, _new_quote(rule, cited), path)
            lines.append(f"{rule.name} now says: {citation.diff}")
    if text != original:
        write_text(path, text)
    return lines


def _new_quote(rule: Reaction, cited: CitedRules) -> str:
    """A passage can be reworded and forbidden in one edit, so the new words are judged too."""
    citation = cited.citations[rule]
    why = citation.why
    if citation.status == "reworded":
        place = citation.file, citation.line
        found = cited.finder.occurrences(citation.text)
        new = next((there for there in found if (there.file, there.line) == place), citation)
        if _negations(citation.text) != _negations(rule.says):
            why = f"has gained or lost a negation: {citation.diff}"
        elif new.holds:
            return citation.text
        else:
            why = new.why
    raise InputError(
        f'{rule.name} cannot be accepted: the passage "{rule.says}" {why}; '
        "restore it, or edit the rule"
    )


def _negations(text: str) -> int:
    return len(list(negation.NEGATIVE.finditer(text)))


def _with_quote(text: str, rule: Reaction, quote: str, path: Path) -> str:
    # The parser in C would not count a byte order mark in its offsets.
    root = YAML(typ="safe", pure=True).compose(text)
    rules = _child(root, rule.role)
    says = rules and _child(rules.value[rule.index], "says")
    if not says or says.anchor:
        raise InputError(f"{rule.name} has its `says` by a YAML anchor; edit it by hand", path)
    start = says.start_mark.index
    end = start + len(text[start : says.end_mark.index].rstrip())  # a block takes in line ends
    edited = text[:start] + json.dumps(quote, ensure_ascii=False) + text[end:]
    parse_yaml(edited.removeprefix("\ufeff"), path)  # never write a file that cannot be read
    return edited


def _child(mapping: Any, key: str) -> Any:
    values = (value for name, value in mapping.value if name.value.lower() == key.lower())
    return next(values, None)
