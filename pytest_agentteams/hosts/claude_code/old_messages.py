"""Rewrites a `SendMessage` call from the form that it had up to 2.1.74.

    {type: "message", recipient, content}           {to, message}
    {type: "shutdown_request", recipient, content}  {to, message: {type, reason}}
    {type: "shutdown_response", request_id, ...}    {to: "team-lead", message: {type, ...}}

The new text takes its quotes, signs and commas from the call, whatever notation that is in.
"""

from collections.abc import Mapping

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
from .releases import old_type_of


def rewritten(call: ToolCall) -> Edits:
    """No edits, unless every argument has one sure place in the new form."""
    page, use = call.page, call.use
    kind, to, text = old_type_of(use.args), call.written_key("to"), call.written_key("message")
    if kind == "message" and {to, text} <= use.args.keys():
        parts = [remove_arguments(page, use, {"type"})]
        if text != "message":
            parts.append(rename_argument(page, use, text, "message"))
    elif kind in FORMS and (to in use.args or kind == "shutdown_response"):
        parts = [_nested(call, to, _names_inside(call, text))]
    else:
        return ()
    if to != "to":
        parts.append(rename_argument(page, use, to, "to"))
    meant = [right for right in call.right_names.values() if right]
    return all_or_none(*parts) if len(meant) == len(set(meant)) else ()


def _names_inside(call: ToolCall, text_key: str) -> dict[str, str]:
    """The keys that go inside `message`, with their names there. None do if they cannot all."""
    args = call.use.args
    params = FORMS[old_type_of(args)].params
    names = {"type": "type"} | {key: key for key in args if key in params}
    if text_key in args:
        remark = "feedback" if "feedback" in params else "reason"
        if remark in names or isinstance(args[text_key], dict):
            return {}
        names[text_key] = remark
    is_whole = all(name in names for name, param in params.items() if param.required)
    return names if is_whole else {}


def _nested(call: ToolCall, to: str, names: Mapping[str, str]) -> Edits:
    """Move arguments into a new `message`, which follows the address."""
    page, use, block = call.page, call.use, call.use.block
    values = {}
    for key, name in names.items():
        entry = entry_of(use, key)
        if entry is None or entry.end is None or "\n" in block.text[entry.value : entry.end]:
            return ()
        values[name] = block.text[entry.value : entry.end]
    # The entry that `message` comes after, or that both it and the address take the place of.
    anchor = entry_of(use, to if to in use.args else "type")
    if not values or anchor is None or anchor.end is None:
        return ()

    quote = values["type"].partition(old_type_of(use.args))[0]
    key_quote = block.text[anchor.start : anchor.name[0]]
    sign = block.text[anchor.name[1] + len(key_quote) : anchor.value]
    inner_quote = quote if anchor.sign == "=" else key_quote  # as a Python dict needs
    inner = ", ".join(f"{inner_quote}{key}{inner_quote}: {value}" for key, value in values.items())
    indent = margin(page, block, anchor.start)
    gap = ("," if _has_commas(call) else "") + (" " if indent is None else f"\n{indent}")
    message = f"{gap}{key_quote}message{key_quote}{sign}{{{inner}}}"
    if to in use.args:
        addition = replace_text(page, block, anchor.end, anchor.end, message)
        return all_or_none(addition, remove_arguments(page, use, names.keys()))
    address = f"{key_quote}to{key_quote}{sign}{quote}{LEAD_ADDRESS}{quote}"
    addition = replace_text(page, block, anchor.start, anchor.end, address + message)
    return all_or_none(addition, remove_arguments(page, use, names.keys() - {"type"}))


def _has_commas(call: ToolCall) -> bool:
    entries = (entry_of(call.use, key) for key in call.use.args)
    ends = (entry.end for entry in entries if entry and entry.end)
    return any(call.use.block.text.startswith(",", end) for end in ends)
