"""Writes the reference pages and the schemas from the code: `python docs/generate.py`."""

import inspect
import json
from pathlib import Path

import click

from pytest_agentteams import Severity
from pytest_agentteams.cli import main
from pytest_agentteams.hosts import host_names, profiles_of
from pytest_agentteams.plugin.options import OPTIONS, spelt
from pytest_agentteams.protocols.format import CallEntry, ProtocolFile, RuleEntry
from pytest_agentteams.protocols.vocabulary import CONDITIONS, EVENTS, VERBS, Takes
from pytest_agentteams.reference import PROTOCOL_TOPICS, topics
from pytest_agentteams.scenario.format import ScenarioFile

DOCS = Path(__file__).parent
NOTICE = "<!-- Written by docs/generate.py. Change the code, and run that again. -->"


def page(title, lines):
    return "\n".join([NOTICE, "", f"# {title}", "", *lines]).rstrip() + "\n"


def table(heads, rows):
    rows = [heads, ["---"] * len(heads), *rows]
    return ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]


def sections(entries):
    for entry in entries:
        yield from (f"## {entry.name}", "", entry.summary, "")
        yield from [*(f"- {detail}" for detail in entry.details), ""] if entry.details else ()


def spelling(param):
    if isinstance(param, click.Argument):
        name = param.metavar or param.name.upper() + "..." * (param.nargs < 0)
        return name if param.required or name.startswith("[") else f"[{name}]"
    if param.is_flag:
        return param.opts[0]
    choices = "|".join(getattr(param.type, "choices", ()))
    word = {click.types.IntParamType: "N", click.IntRange: "N", click.Path: "FILE"}
    return f"{param.opts[0]} {param.metavar or choices or word.get(type(param.type), 'TEXT')}"


def effect(option):
    text = option.help or ""
    if isinstance(option.default, str):
        text += f" The default is `{option.default}`."
    if option.multiple and "repeatable" not in text.lower():
        text += " Repeatable."
    return text.strip()


def options():
    """From the declarations, since click's own layout changes between its versions."""
    rows = [
        [f"`{'='.join(filter(None, [spelt(name), one.get('metavar')]))}`", one["help"]]
        for name, one in OPTIONS.items()
    ]
    yield from ["## pytest", "", *table(["Option", "Effect"], rows), ""]
    for name, command in sorted(main.commands.items()):
        arguments = [spelling(one) for one in command.params if isinstance(one, click.Argument)]
        usage = " ".join(["agentteams", name, *arguments])
        yield from (f"## agentteams {name}", "", f"`{usage}`", "")
        yield from (inspect.cleandoc(command.help), "")
        flags = [one for one in command.params if isinstance(one, click.Option)]
        rows = [[f"`{spelling(flag)}`", effect(flag)] for flag in flags]
        yield from [*table(["Option", "Effect"], rows), ""] if rows else ()


def loosened(node):
    """Adds what the loader also takes, and drops what differs between pydantic's versions."""
    if isinstance(node, bool):
        return node
    if "const" in node:
        return {"const": node["const"]}
    node = {key: value for key, value in node.items() if key not in ("title", "default")}
    for key in node.keys() & {"properties", "$defs"}:
        node[key] = {name: loosened(one) for name, one in node[key].items()}
    for key in node.keys() & {"items", "additionalProperties"}:
        node[key] = loosened(node[key])
    if "anyOf" in node:
        node["anyOf"] = [loosened(one) for one in node["anyOf"]]
    match node.get("type"):
        case "array":
            return {"anyOf": [node, node["items"], {"type": "null"}]}
        case "string":
            return node | {"type": ["string", "number", "null"]}
        case "object":
            return {"additionalProperties": True} | node | {"type": ["object", "null"]}
    return node


def schema_of(model):
    """With the short forms of the keys that scenarios and protocols share."""
    root = loosened(model.model_json_schema())
    parts = root["$defs"]
    parts["Faults"] = {"anyOf": [parts["Faults"], parts["Faults"]["properties"]["kinds"]]}
    root["properties"]["rules"]["additionalProperties"] = {"enum": [*map(str, Severity), False]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root}


def scenario_schema():
    root = schema_of(ScenarioFile)
    parts = root["$defs"]
    job = parts["JobEntry"]
    profiles = (profile for name in host_names() for profile in profiles_of(name))
    for keys in filter(None, (profile.job_keys for profile in profiles)):
        job["properties"] |= {key: {} for key in keys.known_keys()}
    job.update(additionalProperties=False, required=["by"])
    parts["MemberEntry"]["type"].append("string")
    return root


def part(name):
    return {"$ref": f"#/$defs/{name}"}


def one_or_many(item):
    return {"anyOf": [item, {"type": "array", "items": item}]}


def phrase(suggestions, pattern):
    """An editor completes from the suggestions, and the pattern decides."""
    return {"anyOf": [{"enum": suggestions}, {"type": "string", "pattern": f"^(?:{pattern})$"}]}


def protocol_words():
    name, word = r"\S+", r"[^\sa-z]+"
    after_verb = {
        Takes.NOTHING: "",
        Takes.TASKS: f"(?: {name})?",
        Takes.MEMBERS: f" {name}",
        Takes.MEMBERS_AND_WORD: f" {name} {word}",
    }
    moves = "|".join(verb + after_verb[entry.takes] for verb, entry in VERBS.items())
    alone = [verb for verb, entry in VERBS.items() if entry.takes in (Takes.NOTHING, Takes.TASKS)]
    events = f"(?:{'|'.join(EVENTS)}|(?:all )?{word})(?: from {name})?"
    return {"Event": phrase(list(EVENTS), events), "Move": phrase(alone, moves)}


def protocol_schema():
    root = schema_of(ProtocolFile)
    rule, call = (loosened(model.model_json_schema()) for model in (RuleEntry, CallEntry))
    call["properties"]["as"] = part("Move")
    moves = one_or_many({"anyOf": [part("Move"), part("Call")]})
    rule["properties"] |= dict.fromkeys(("do", "or", "then"), moves) | {
        "when": one_or_many(part("Event")),
        "after": part("Event"),
        "if": {"enum": [*CONDITIONS, *(f"not {condition}" for condition in CONDITIONS)]},
        "says": {"type": ["string", "number"], "minLength": 1},
    }
    root["$defs"] |= {"Rule": rule, "Call": call, **protocol_words()}
    generator = {"type": "string", "pattern": r"^.+:\w+$"}
    role = {"anyOf": [{"type": ["array", "null"], "items": part("Rule")}, generator]}
    root["properties"] |= {"lead": role, "teammate": role}
    return root | {"additionalProperties": role}


def protocol_words_page():
    yield from ("The words of a [protocol](../protocols.md).", "")
    for kind, entries in PROTOCOL_TOPICS.items():
        rows = [[f"`{entry.name}`", entry.summary] for entry in entries()]
        yield from (f"## {kind.capitalize()}", "", *table(["Name", "Meaning"], rows), "")


def pages():
    for kind, entries in topics(DOCS).items():
        if kind in PROTOCOL_TOPICS:
            continue
        if kind == "scenarios":
            lines = table(["Scenario", "Story"], [[f"`{e.name}`", e.summary] for e in entries()])
        else:
            lines = sections(entries())
        yield DOCS / "reference" / f"{kind}.md", page(kind.capitalize(), lines)
    yield DOCS / "reference/options.md", page("Options and commands", options())
    yield DOCS / "reference/protocols.md", page("Protocols", protocol_words_page())
    for kind, schema in {"scenario": scenario_schema(), "protocol": protocol_schema()}.items():
        yield DOCS / f"{kind}.schema.json", json.dumps(schema, indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
