"""Finds the calls in a block of Markdown, in every form that skills write them.

Skills have no syntax for a call, so the reader starts from what it knows: the host's tool names.

1. Each word of the block is looked up (`names`). It may be a tool, a mistake for one, or neither.
2. After such a name, the arguments are read (`syntax`) in whichever form follows: brackets,
   `key=value` pairs, indented lines, pieces of inline code in the sentence, or a list below.
3. A name that is also an ordinary word, such as `Read`, counts only if its arguments fit the tool.
4. The strings among the arguments are read in the same way, since a spawn's prompt orders calls.
5. A code block with no named call may be bare arguments. The tool is then the one that they name,
   that their keys give away, or that the text above names.

A false error costs more than a missed one. So what cannot be read is `Opaque`, a call that may go
on elsewhere is marked as cut, and no check judges either. Whether the text means a call, or shows
it as something not to do, is a separate question, which `Use.is_meant` answers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...core.catalogue import Tool
from ...core.events import Intent
from ...errors import InputError
from ..files.frontmatter import read_mapping
from ..files.markdown import Block
from . import negation, wording
from .context import TextContext
from .labels import REACH, SENTENCE_END, is_order
from .names import Meaning, Vocabulary, is_compound
from .patterns import LazyPattern
from .syntax import ArgumentReader, Arguments, Opaque, bare, is_literal, whole_value

MAX_NESTING = 3  # a call in a prompt in a call

NAME = re.compile(r"(?<![\w./$@-])[A-Za-z]\w*+(?![/-]\w|\.\w)", re.ASCII)
_BRACKET = re.compile(r"(?=\()|[ \t]*+(?=\(\s*+\{|\(\w++[=]|\{)|: (?=\{ ?\"?\w++\"?:)")
_PAIRS = re.compile(
    r"(?:[ \t]++|(?: tool)?(?: call)?(?: with)?:?[ \t]*+\\?\n(?:\n?[ \t]*+- |[ \t]++))"
    r"(?=[A-Za-z_]\w*+(?:=|: ))|: (?=[A-Za-z_]\w*+=)"
)
_WITH_PAIRS = re.compile(r"(?: tool)? with:? (?=[A-Za-z_]\w*+(?:=|: [\"'\[]))")
_TOOL = LazyPattern(r"[`*]*+ tool\b")
_REMARK = LazyPattern(r"\(?\s*+\w++:")
_DEFINES = re.compile(r"\b(?:def|function|class|new|func|fn|interface|type)\s+$")
_JOINER = LazyPattern(r"`[^`.;。│]{0,16}+`")
_WITH_CODE = LazyPattern(r" (?:tool )?with `")
_WITH = LazyPattern(r"`\W*(?:with|and|con|avec|mit|传|并传|带)?\W*`")
_LEADS_TO_ITEMS = LazyPattern(r"[`*]{0,3}(?:[,.]? [\w-]++){0,8}[*]{0,2}:[*]{0,2}")
_SETS_APART = LazyPattern(  # a name that is quoted, is called a tool, or leads to the next lines
    rf"[`\"']| tool| #|(?:(?: call)?(?: with)?:?|{_LEADS_TO_ITEMS.pattern})[ \t\\]*+$", re.MULTILINE
)
_AFTER_A_TOOL = (_SETS_APART, _BRACKET, _PAIRS, _WITH_PAIRS, _WITH_CODE)
_ITEM_KEY = LazyPattern(r"(?:[Ss]et )?[`*]*+(\w++)[`*]*+(?: ?[:=][`*]*+| (?:set )?to\b| [-—→] ) ?")
_TEXT_FOLLOWS = LazyPattern(r":[ \t]*+(?:\n[ \t]++\S|\s*+[\"“])")
_PERMISSION_RULE = LazyPattern(r"\(\w++:[^\s\"'(),]*+\)")
_PROGRAM = LazyPattern(r"=> ?\{|^\s*+(?:import|def|function|assert)\b", re.MULTILINE)
_OBJECT = LazyPattern(r"^[ \t]*+(?=\{)", re.MULTILINE)
_STARTS_LINE = LazyPattern(
    r"\s*+(?:\d+[.)]\s*|[-*>]\s+|(?:const |let )?\w+ = |await |[\w-]+:\s+)*+"
)
_NUMBERED = LazyPattern(r"\s*+\d++[.)]\s++[*`]*+")
_STEP_TITLE = LazyPattern(r"(?:\*\*[^*\n]++\*\*(?::| [-—]++)? )?[*_`]*+")
_AFTER_STEP = LazyPattern(
    r"[*_`\s]*(?:$|(?:with|to|for|after)\b"
    r"|(?:once|when) (?:the|all|both|each|every\w*|you|they|it|done|finished)\b)"
)
_PAST = LazyPattern(r"(?i)\b(?:old(?:er)?|former\w*|previous\w*|legacy|did|used to|was|were)\b")
_WITH_ARGUMENTS = LazyPattern(r"[*_`]*+ with(?: [^\s│]++){1,4}")
_STARTS_CHAIN = LazyPattern(r"[*_`]*+ (?:→|->) .+ (?:→|->) ")
_INSTRUMENT = LazyPattern(r"\b(?:using|with|through|by (?:calling|running|invoking))$")
_STATEMENT = LazyPattern(
    r"(?i)\b(?:is|are|was|were|had|has|compar\w+|confus\w+|contrast\w*|\w+ed)\b"
)
_PROGRAMS = ("python", "py", "bash", "sh", "shell")
_FILE_TOOLS = (Intent.READ, Intent.WRITE, Intent.SEARCH, Intent.COMMAND)
_NAMING_KEYS = ("tool", "name", "tool_name")
_ARGUMENT_KEYS = ("args", "arguments", "input", "parameters", "params", "tool_input")


@dataclass(eq=False)
class Use:
    """A call, or with no `arguments`, a mention of a name."""

    name: str
    meaning: Meaning
    block: Block
    context: TextContext
    start: int
    end: int
    arguments: Arguments | None = None
    parent: "Use | None" = field(default=None, repr=False)  # the call in whose text it stands
    lines: dict[str, int] = field(default_factory=dict)  # of the keys that lie in later blocks

    @property
    def tool(self) -> Tool | None:
        return None if self.meaning.is_wrong else self.meaning.tool

    @property
    def intent(self) -> Intent | None:
        return self.tool.intent if self.tool else None

    @property
    def args(self) -> dict[str, Any]:
        return self.arguments.values if self.arguments else {}

    @cached_property
    def literals(self) -> dict[str, Any]:
        return literals(self.args)

    @property
    def subject(self) -> str | None:
        """The member, task or skill that it is about, if that is spelt out."""
        unnamed = self.arguments.unnamed[:1] if self.arguments else []
        value = self.args.get(self.tool.subject, next(iter(unnamed), None)) if self.tool else None
        return value if isinstance(value, str) and is_literal(value) else None

    @cached_property
    def is_meant(self) -> bool:
        is_in_meant = self.parent is None or self.parent.is_meant
        return is_in_meant and not self.context.is_counter_example(self.start, self.end)

    @property
    def is_said_to_be_gone(self) -> bool:
        """Whether it is a mention, and its sentence may say that the tool is no more."""
        return self.arguments is None and self.context.says_is_gone(self.start, self.end)

    @property
    def is_ordered(self) -> bool:
        """Whether it is a call, a step, the means of an order, or follows a verb such as "call"."""
        if self.arguments is not None:
            return True
        before, after = self.context.sentence(self.start, self.end)
        before = before.rstrip("*_` ").removesuffix(" the")
        if self._opens_step and _AFTER_STEP.match(after):
            return True
        opens_clause = not before.strip("*_` ") or before.endswith(":")
        if opens_clause and (_WITH_ARGUMENTS.fullmatch(after) or _STARTS_CHAIN.match(after)):
            return not (_STATEMENT.search(after) or _PAST.search(before))
        if _INSTRUMENT.search(before) and (self.block.numbers or is_order(before)):
            return not _STATEMENT.search(before)
        if before.endswith(" via") and _STATEMENT.search(before) and not is_order(before):
            return False  # "Teams were made via X" describes
        verbs = list(wording.COMMANDS.finditer(before))
        return any(verb.end() == len(before) for verb in verbs)

    @property
    def _opens_step(self) -> bool:
        """Whether it opens a numbered step, after any title. The list may be in a fence."""
        if self.block.kind == "code":
            lead_in = self.block.lead_in
            is_history = lead_in and _PAST.search(SENTENCE_END.split(lead_in.text)[-1])
            return bool(_NUMBERED.fullmatch(self.prefix)) and not is_history
        before = self.block.text[: min(self.start, REACH)]
        return bool(self.block.numbers and self.start < REACH and _STEP_TITLE.fullmatch(before))

    @property
    def prefix(self) -> str:
        start = max(self.block.line_around(self.start)[0], self.start - REACH)
        return self.block.text[start : self.start]

    @property
    def is_statement(self) -> bool:
        return self.block.kind == "code" and bool(_STARTS_LINE.fullmatch(self.prefix))

    def line(self, key: str = "") -> int:
        offsets = self.arguments.offsets if self.arguments else {}
        return self.lines.get(key) or self.block.line_at(offsets.get(key, self.start))


def literals(args: dict[str, Any]) -> dict[str, Any]:
    """The arguments without whatever is a placeholder."""
    return {
        key: list(filter(is_literal, value)) if isinstance(value, list) else value
        for key, value in args.items()
        if is_literal(value)
    }


def may_have_arguments(name: str, text: str) -> bool:
    """A quick test, which spares the reading of a text where the name is only a word."""
    ends = (found.end() for found in re.finditer(name, text))
    return any(opening.match(text, end) for end in ends for opening in _AFTER_A_TOOL)


class CallFinder:
    """Finds the uses of one host's tools in one block."""

    def __init__(self, block: Block, vocabulary: Vocabulary) -> None:
        self._block = block
        self._text = block.visible
        self._context = TextContext(block, vocabulary.format.name)
        self._vocabulary = vocabulary
        self._format = vocabulary.format

    def uses(self, *, has_names: bool = True) -> list[Use]:
        found = list(self._named(0, len(self._text), None, 0)) if has_names else []
        has_calls = any(use.arguments and use.is_statement for use in found)
        if self._block.kind == "code" and not has_calls:
            found += self._unnamed()
        return sorted(found, key=lambda use: use.start)

    def _named(self, at: int, end: int, parent: Use | None, depth: int) -> Iterator[Use]:
        while match := NAME.search(self._text, at, end):
            at = match.end()
            meaning = self._vocabulary.meaning(match[0])
            if not meaning or self._is_definition(match.start()):
                continue
            use = Use(match[0], meaning, self._block, self._context, *match.span(), parent=parent)
            span = self._block.span_at(use.start)
            at = self._read_arguments(use, min(end, span[1]) if span else end)
            if use.arguments is None and span in (None, match.span()) and not parent:
                use.arguments = self._read_sentence(use) or self._read_items(use)
            is_tool = meaning.is_sure or self._fits(use) or self._is_called_a_tool(use)
            if is_tool and not self._is_own_function(use):
                yield use
            if use.arguments and depth < MAX_NESTING:
                for start, stop in use.arguments.texts:
                    yield from self._named(start, stop, use, depth + 1)

    def _is_definition(self, start: int) -> bool:
        """Whether a name follows a keyword such as `def` or `class`."""
        return bool(_DEFINES.search(self._text, max(0, start - 12), start))

    def _is_called_a_tool(self, use: Use) -> bool:
        """A removed tool's name of one word, as in "the `Teammate` tool"."""
        is_marked = use.meaning.is_removed and use.prefix.endswith(("`", "the ", "The "))
        return is_marked and bool(_TOOL.match(self._text, use.end))

    def _is_own_function(self, use: Use) -> bool:
        """A name that the host lacks, called in a program as no tool is: with no keys."""
        return use.meaning.needs_call and not use.args and self._is_program

    @cached_property
    def _is_program(self) -> bool:
        return bool(self._block.language and _PROGRAM.search(self._text))

    def _read_arguments(self, use: Use, end: int) -> int:
        """Give the use the arguments that directly follow its name. Returns where they end."""
        bracket = _BRACKET.match(self._text, use.end, end)
        joined = _WITH_PAIRS.match(self._text, use.end, end)
        opening = bracket or joined or _PAIRS.match(self._text, use.end, end)
        if not opening:
            return use.end
        reader = ArgumentReader(self._text, opening.end(), end)
        use.arguments = found = reader.bracketed() if bracket else reader.pairs()
        is_listed = any(isinstance(value, list | dict) for value in found.values.values())
        is_remark = _REMARK.match(self._text, opening.end(), end) and not is_listed
        if joined or (is_remark and not bracket):  # either is as likely to be a sentence
            found.is_cut = True
            use.arguments = found if self._fits(use) else None
        elif opening[0] == ": " and not self._fits(use):  # a result, or a line of a log
            use.arguments = None
        elif is_remark and not self._fits(use):  # as in `Send(reviewer: the diff)`
            use.arguments = Arguments(is_cut=True, texts=found.texts)
        if bracket and _TEXT_FOLLOWS.match(self._text, reader.at, end):
            found.is_cut = True  # as in `Send(to: "ada"): "the message"`
        use.end = reader.at if use.arguments else use.end
        return reader.at

    def _read_sentence(self, use: Use) -> Arguments | None:
        """Read "`tool` with `key: value` and `key: value`"."""
        tool, at, found = use.tool, use.end, Arguments(is_cut=True)
        pattern = _JOINER if self._block.span_at(at - 1) else _WITH_CODE
        while tool and (joiner := pattern.match(self._text, at)):
            span = self._block.span_at(joiner.end())
            if (
                span is None
                or wording.RESULT.search(joiner[0])
                or negation.NEGATIVE.search(joiner[0])
            ):
                break
            reader = ArgumentReader(self._text, *span)
            piece = reader.bracketed() if self._text[span[0]] == "{" else reader.pairs()
            is_tied = bool(_WITH.fullmatch(joiner[0])) and bool(re.search(r"\w", joiner[0]))
            known = [key for key in piece.values if is_tied or key in tool.params]
            if not known or self._context.is_counter_example(*span):
                break
            found.values |= {key: piece.values[key] for key in known}
            found.offsets |= piece.offsets
            at, pattern = span[1], _JOINER
        return found if found.values else None

    def _read_items(self, use: Use) -> Arguments | None:
        """Read "Call `tool` with:" and a list of "`key`: value", if most keys are its own."""
        tool, items = use.tool, self._block.items
        if not (tool and items and _LEADS_TO_ITEMS.fullmatch(self._text, use.end)):
            return None
        found = Arguments(is_cut=True)
        for item in items:
            if key := _ITEM_KEY.match(item.visible):
                found.values[key[1]] = whole_value(item.visible[key.end() :].strip("` "))
                use.lines[key[1]] = item.first
        known = [key for key in found.values if key in tool.params]
        is_its_own = 2 * len(known) > len(items) or (known and len(found.values) == len(items) == 2)
        is_call = is_its_own and not wording.RESULT.search(self._text, use.end)
        return found if is_call else None

    def _fits(self, use: Use) -> bool:
        """Whether the arguments show that the tool is meant."""
        tool = use.meaning.tool
        if tool is None or use.arguments is None:
            return False
        if tool.intent is Intent.SKILL and not use.args and use.arguments.unnamed:
            return isinstance(use.arguments.unnamed[0], str)
        if tool.intent in _FILE_TOOLS:
            if self._block.language in _PROGRAMS and not use.arguments.is_object:
                return False  # a language's own `glob(pattern=...)`
            if _PERMISSION_RULE.match(self._text, use.start + len(use.name)):
                return False
        return any(self._format.right_name(tool, key) for key in use.args)

    def _unnamed(self) -> Iterator[Use]:
        """Fenced arguments: the tool is named in them, in the text above, or by their keys."""
        for start, end, found in self._objects():
            name = next((found.values[key] for key in _NAMING_KEYS if key in found.values), None)
            inner = next((key for key in _ARGUMENT_KEYS if key in found.values), None)
            if isinstance(name, str) and inner and isinstance(found.values[inner], dict):
                values = found.values[inner]
                found = Arguments(values, self._offsets(values, start, end), is_object=True)
                found.is_cut = bool(re.search(r"\.\.\.\s*}", self._text[start:end]))
            else:
                name = self._implied(found)
            if name and (meaning := self._vocabulary.meaning(name)):
                use = Use(name, meaning, self._block, self._context, start, end, found)
                yield use
                for text in found.texts:
                    yield from self._named(*text, use, 1)

    def _objects(self) -> Iterator[tuple[int, int, Arguments]]:
        at, end = 0, len(self._text)
        if self._block.language in ("yaml", "yml") and self._candidates:
            try:
                values = {
                    key: _as_written(key, value) for key, value in read_mapping(self._text).items()
                }
            except InputError:
                return
            yield (
                0,
                end,
                Arguments(values, self._offsets(values, 0, end), is_cut="..." in self._text),
            )
        elif self._block.language in ("", "json", "jsonc", "json5", "js", "javascript", "text"):
            while opening := _OBJECT.search(self._text, at):
                reader = ArgumentReader(self._text, opening.end(), end)
                found = reader.bracketed()
                at = reader.at
                yield opening.end(), at, found

    def _implied(self, found: Arguments) -> str | None:
        keys, skill_format = found.values.keys(), self._format
        lead_in = self._block.lead_in.visible[-REACH:] if self._block.lead_in else ""
        if not keys or keys & skill_format.result_keys:
            return None
        for shape, name in skill_format.shapes.items():
            if shape <= keys:
                return name
        if wording.RESULT.search(re.sub("`[^`]*`", "", lead_in)[-60:]):
            return None
        scores = {
            tool.name: sum(bool(skill_format.right_name(tool, key)) for key in keys)
            for tool in self._candidates
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and 2 * scores[best] >= len(keys) + (len(keys) > 2) else None

    @cached_property
    def _candidates(self) -> list[Tool]:
        """The tools that the text above the block names, or else its heading."""
        block = self._block
        for text in (
            block.lead_in.visible[-2 * REACH :] if block.lead_in else "",
            *block.headings[-1:],
        ):
            names = [
                name
                for name in NAME.findall(text)
                if is_compound(name) or f"`{name}`" in text or f"{name} tool" in text
            ]
            names = [name for name in names if name not in self._format.partial]
            meanings = filter(None, map(self._vocabulary.meaning, names))
            if tools := [found.tool for found in meanings if found.tool and not found.is_wrong]:
                return tools
        return []

    def _offsets(self, values: dict[str, Any], start: int, end: int) -> dict[str, int]:
        keys = re.compile(r"(?<!\w)(\w++)\"?:").finditer(self._text, start, end)
        return {key[1]: key.start() for key in reversed(list(keys)) if key[1] in values}


def _as_written(key: str, value: Any) -> Any:
    """YAML turns a placeholder such as `{name}` into a mapping, and needs no quotes."""
    if value is None or (isinstance(value, dict) and not any(value.values())):
        return Opaque()
    return bare(key, value) if isinstance(value, str) else value
