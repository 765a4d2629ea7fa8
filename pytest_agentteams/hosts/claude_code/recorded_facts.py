"""What `conform` compares of a recorded value: its facts, and not the runtime's wording."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .events import APPROVED
from .toolbox import SELECT, words_in_name

TERMINATED = "teammate_terminated"
ALREADY_LOADED = "is already loaded"
_INCIDENTAL = {
    *("color", "senderColor", "targetColor", "display", "structuredPatch", "userModified"),
    *("agentId", "agent_id", "resolvedModel", "outputFile", "task_id", "timestamp"),
    *("tmux_session_name", "tmux_window_name", "tmux_pane_id", "paneId", "backendType"),
    *("is_splitpane", "permissionMode", "contentNotInModelContext", "summary"),
    *("isImage", "noOutputExpected", "stderr"),
}
_OF_ENDING = ("task-id", "status", "result")  # of a subagent
_OF_STDIN = (
    *("hook_event_name", "agent_id", "agent_type", "teammate_name", "team_name", "prompt"),
    *("task_id", "task_subject", "task_description", "tool_name", "tool_input", "is_interrupt"),
    *("stop_hook_active", "last_assistant_message"),
)
_DERIVED = ("summary", "content", "recipient_kind")  # in the input of a SendMessage
_FROM_HOOK = re.compile(r"^(?:Subagent(?=Stop))?(\w+)(?::\w+)? hook\b")


def of_stdin(stdin: Mapping[str, Any], *, with_response: bool) -> dict[str, Any]:
    facts = {key: stdin[key] for key in _OF_STDIN if key in stdin}
    given = facts.get("tool_input")
    if facts.get("tool_name") == "SendMessage" and isinstance(given, Mapping):
        facts["tool_input"] = {key: given[key] for key in given if key not in _DERIVED}
    if with_response:
        facts["tool_response"] = without_wording(stdin.get("tool_response"))
    return facts


def of_shown(texts: Iterable[str], hooks_words: Sequence[str]) -> list[str]:
    """A skill's body counts whole. Of a hook's feedback, only its event and its own words do."""
    return sorted({fact for text in texts for fact in _shown_in(text, hooks_words)})


def _shown_in(text: str, hooks_words: Sequence[str]) -> Iterator[str]:
    if hook := _FROM_HOOK.match(text):
        yield f"{hook[1]} hook"
        yield from (f"{hook[1]} hook: {words}" for words in hooks_words if words in text)
    elif ALREADY_LOADED in text:
        yield ALREADY_LOADED
    elif not text.startswith("(Re-invocation"):
        yield text.strip()


def words_of(answers: Any) -> list[str]:
    """All that the hooks of a recording's header can say."""
    if isinstance(answers, dict):
        answers = list(answers.values())
    if isinstance(answers, list):
        return [words for item in answers for words in words_of(item)]
    is_a_phrase = isinstance(answers, str) and not answers.isalpha()  # and no value such as "block"
    return [answers.strip()] if is_a_phrase else []


def without_wording(value: Any) -> Any:
    match value:
        case {"messages": list(batch)}:
            # The notice that a teammate has gone has no fixed place in its batch.
            return value | {"messages": without_wording(sorted(batch, key=_is_termination))}
        case {"status": "async_launched"}:
            return {"status": "async_launched"}
        case {"status": "forked", "result": _}:
            return without_wording({key: value[key] for key in value if key != "result"})
        case {"notification": dict(ending)}:
            return value | {"notification": {key: ending.get(key) for key in _OF_ENDING}}
        case {"from": "team-lead", "text": str(text)} if text.startswith(APPROVED):
            return value | {"text": APPROVED}
        case {"matches": list(found), "query": str(query)} if not query.startswith(SELECT):
            named = [tool for tool in found if words_in_name(query, str(tool))]
            return value | {"matches": sorted(named, key=str)}
        case {"plan_mode_required": False}:
            return without_wording({k: v for k, v in value.items() if k != "plan_mode_required"})
        case {"pin": {"name": name}}:
            return without_wording(value | {"pin": name})
        case {"type": "teammate_terminated", "message": str(text)}:
            return {"type": TERMINATED, "of": text.split(" ")[0], "frees": _ids(text)}
        case dict():
            kept = {key: without_wording(value[key]) for key in value if key not in _INCIDENTAL}
            if "error" in value:
                kept["error"] = _ids(value["error"])
            if "message" in value:
                kept["message"] = True  # only that there is one
            return kept
        case list():
            return list(map(without_wording, value))
    return value


def _is_termination(item: Any) -> bool:
    return isinstance(item, dict) and item.get("from") == "system"


def _ids(sentence: object) -> list[str]:
    """The tasks that a sentence cites, leaving aside any in a quoted subject."""
    return sorted(set(re.findall(r"#(\d+)", re.sub(r'"[^"]*"', "", str(sentence)))))
