"""Rewrites a `SendMessage` call from the form that it had up to 2.1.74.

    {type: "message", recipient, content}           {to, message}
    {type: "shutdown_request", recipient, content}  {to, message: {type, reason}}
    {type: "shutdown_response", request_id, ...}    {to: "team-lead", message: {type, ...}}

The new text takes its quotes, signs and commas from the call, whatever notation that is in.
"""

from ...skills.edits import (
    Edits,
    all_or_none,
    entry_of,
    margin,
    remove_arguments,
    rename_argument,
    replace_text,
)
from ...skills.view import ToolCall
from .catalogue import FORMS, LEAD_ADDRESS


def rewritten(call: ToolCall) -> Edits:
    """No edits, unless every argument has one sure place in the new form."""
    page, use = call.page, call.use
    kind, to, text = use.args["type"], call.written_key("to"), call.written_key("message")
    if kind == "message" and {to, text} <= use.args.keys():
        parts = [remove_arguments(page, use, {"type"})]
        if text != "message":
            parts.append(rename_argument(page, use, text, "message"))
    elif kind in tuple(FORMS) and (to in use.args or kind == "shutdown_response"):
        parts = [_nested(call, kind, text, needs_address=to not in use.args)]
    else:
        return ()
    if to != "to":
        parts.append(rename_argument(page, use, to, "to"))
    meant = [right for right in call.right_names.values() if right]
    return all_or_none(*parts) if len(meant) == len(set(meant)) else ()


def _nested(call: ToolCall, kind: str, text_key: str, *, needs_address: bool) -> Edits:
    """Put `message: {...}` where `type` is, and move the protocol's own arguments into it."""
    page, use, source = call.page, call.use, call.use.block.text
    params = FORMS[kind].params
    moved = {key: key for key in use.args if key in params}
    if text_key in use.args:
        remark = "feedback" if "feedback" in params else "reason"
        if remark in moved or isinstance(use.args[text_key], dict):
            return ()
        moved[text_key] = remark
    if any(param.required and name not in moved for name, param in params.items()):
        return ()

    values = {}
    for key, name in {"type": "type", **moved}.items():
        entry = entry_of(use, key)
        if entry is None or entry.end is None or "\n" in source[entry.value : entry.end]:
            return ()
        values[name] = source[entry.value : entry.end]
    entry = entry_of(use, "type")
    assert entry is not None
    assert entry.end is not None
    if use.block.span_at(entry.start) != use.block.span_at(use.start):  # a part of a sentence
        return ()

    quote = values["type"].partition(kind)[0]
    key_quote = source[entry.start : entry.name[0]]
    sign = source[entry.name[1] + len(key_quote) : entry.value]
    inner_quote = quote if entry.sign == "=" else key_quote  # as a Python dict needs
    inner = ", ".join(f"{inner_quote}{key}{inner_quote}: {value}" for key, value in values.items())
    new = f"{key_quote}message{key_quote}{sign}{{{inner}}}"
    if needs_address:
        comma = "," if _has_commas(call) else ""
        indent = margin(page, use.block, entry.start)
        gap = " " if indent is None else f"\n{indent}"
        new = f"{key_quote}to{key_quote}{sign}{quote}{LEAD_ADDRESS}{quote}{comma}{gap}{new}"
    nesting = replace_text(page, use.block, entry.start, entry.end, new)
    return all_or_none(nesting, remove_arguments(page, use, moved.keys())) if moved else nesting


def _has_commas(call: ToolCall) -> bool:
    entries = (entry_of(call.use, key) for key in call.use.args)
    ends = (entry.end for entry in entries if entry and entry.end)
    return any(call.use.block.text.startswith(",", end) for end in ends)
