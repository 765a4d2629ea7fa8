"""Every check that a skill can fail, in one table."""

from typing import NamedTuple


class Check(NamedTuple):
    name: str
    description: str
    fix: str


_TABLE = (
    Check(
        "wont-load",
        "The host drops the skill, because of its frontmatter.",
        "correct the frontmatter; the host will not say why the skill is missing",
    ),
    Check(
        "frontmatter",
        "The skill loads, but part of its frontmatter is lost or is not valid YAML.",
        "quote the value, shorten it, or move it to a key that the host reads",
    ),
    Check(
        "name-mismatch",
        "The skill's name differs from its folder's, and hosts disagree on which one counts.",
        "give the skill and its folder the same name",
    ),
    Check(
        "misplaced-skill",
        "The host does not look for a skill where this one is.",
        "move it to NAME/SKILL.md, directly under one of the host's roots",
    ),
    Check(
        "shadowed-skill",
        "The host loads another skill of the same name in its place.",
        "rename or remove one of the two",
    ),
    Check(
        "truncated-skill",
        "The skill is so long that the host cuts part of it.",
        "move detail to linked files",
    ),
    Check(
        "empty-skill",
        "A skill, or one that it has someone load, has no text but frontmatter and headings.",
        "restore the skill's text, or delete the skill and whatever loads it",
    ),
    Check(
        "unreadable-file",
        "A skill or a linked file cannot be read, is not UTF-8, or is too large.",
        "save it as UTF-8 text of at most 2 MB, inside the repository",
    ),
    Check(
        "unknown-tool",
        "The host has no such tool: it is misspelt, made up, or another host's.",
        "use one of the host's tools, or list your own under `tools` in the settings",
    ),
    Check(
        "removed-tool",
        "Another version of the host has the tool, and this one does not.",
        "use its replacement, or check against the version that you run",
    ),
    Check(
        "unknown-argument",
        "The tool has no such argument, and the call is refused.",
        "rename or remove the argument",
    ),
    Check(
        "dropped-argument",
        "The call succeeds, but the host silently drops an argument.",
        "rename or remove the argument",
    ),
    Check(
        "missing-argument",
        "A call that is written out in full lacks a required argument.",
        "add the argument, or write `...` in the call to show that it is cut short",
    ),
    Check(
        "bad-value",
        "An argument has the wrong type, or is not a choice, name or number that the host takes.",
        "use a value that the host takes, or write a placeholder such as <name>",
    ),
    Check(
        "bad-scope",
        "A write scope is refused, or is a pattern that the host takes literally.",
        "name a file or a folder, relative to the workspace",
    ),
    Check(
        "unknown-code",
        "No tool of this host version answers with this error code.",
        "describe a refusal that the host really gives",
    ),
    Check(
        "hidden-code",
        "The skill relies on an error code, but the model sees only a sentence.",
        "describe the refusal in words, or say that codes appear only in logs",
    ),
    Check(
        "wrong-limit",
        "A stated limit is not the host's.",
        "state the host's limit, or declare yours under `limits` in the settings",
    ),
    Check(
        "wrong-result",
        "The skill relies on a result that this host version does not give.",
        "describe what the tool returns on this version",
    ),
    Check(
        "example-refused",
        "A worked example was run on the simulated host, and one of its calls was refused.",
        "correct the example, or say beside the call that it is refused",
    ),
    Check(
        "broken-link",
        "A linked file does not exist.",
        "correct the path, or add the file",
    ),
    Check(
        "outside-link",
        "A link leaves the repository, so its file was not read.",
        "move the file into the repository",
    ),
    Check(
        "unknown-skill",
        "A skill that is to be loaded is not in the repository, or a model may not load it.",
        "correct the name, or list skills installed elsewhere under `skills` in the settings",
    ),
    Check(
        "role-mismatch",
        "A role is told to use a tool that it lacks, or is not the role that it seems to be.",
        "give the role the tool, or give the work to a member who has it",
    ),
    Check(
        "pin-broken",
        "A passage that is pinned to a practice was cut, reworded or moved.",
        "restore the passage, or pin the one that teaches the practice now",
    ),
    Check(
        "pins-missing",
        "A skill that is under `require-pins` in the settings has no pins.",
        "restore agentteams.pins.yaml, or set pins with `agentteams pin`",
    ),
    Check(
        "practice-unpinned",
        "A skill with pins has none for a practice of its role.",
        "teach the practice, and pin that passage",
    ),
    Check(
        "scenario-lost",
        "A team with the pinned practices loses a scenario.",
        "teach another practice, or correct the scenario",
    ),
    Check(
        "bad-suppression",
        "A suppression has no reason, names no check, or suppresses nothing.",
        "write `agentteams: ignore CHECK -- REASON`, or remove the comment",
    ),
)
CHECKS = {check.name: check for check in _TABLE}
