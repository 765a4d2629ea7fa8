"""Seeded skills of many sizes for every host. Their prose is random, so no two are alike."""

import re
from pathlib import Path
from random import Random

from pytest_agentteams.skills.files.repository import PIN_FILE

EXAMPLES = sorted((Path(__file__).resolve().parents[2] / "docs/examples").glob("*/*/SKILL.md"))
WORDS = re.findall(r"\b[a-z]+\b", "".join(path.read_text("utf-8") for path in EXAMPLES))
CALLS = {
    "dsh": (
        'team_task_create({{subject: "{text}", description: "Do it.", write_scopes: ["{word}"]}})',
        'spawn_teammate(name="{word}", description="Writes.", prompt="Load the {skill} skill.")',
        'send_message target={word} message="{text}"',
    ),
    "claude-code": (
        'TaskCreate({{subject: "{word}", description: "{text}"}})',
        'Agent({{name: "{word}", description: "Writes.", prompt: "Load the {skill} skill."}})',
        'SendMessage({{to: "{word}", message: "{text}"}})',
    ),
    "captain": (
        'invoke_subagent(Subagents=[{{TypeName: "self", Role: "{word}", Prompt: "{text}"}}])',
    ),
    "flow-state": ('addTask({{goal: "{text}"}})', "runBoard()"),
    "synapse": ('synapse_claim_and_brief({{agent: "{word}", task: "{text}", job: "a:b:c"}})',),
}


def write_skills(folder, number, *, pinned):
    """With `pinned`, each is an example with more text, and some lack a pin."""
    rng = Random(number)
    names = [f"{rng.choice(WORDS)}-{rng.choice(WORDS)}-{index}" for index in range(number)]
    workers = names[::10]
    for name in names:
        example = rng.choice(EXAMPLES)
        host = example.parts[-3] if pinned else rng.choice([*CALLS, "dsh", "claude-code"])
        root = folder / (".claude/skills" if host == "claude-code" else ".dsh/skills")
        (root / name).mkdir(parents=True)
        text = f"---\nname: {name}\ndescription: Leads a team. {_prose(rng, 12)}\n---\n"
        if pinned:
            text += _pinned(rng, example, root / name)
        text += _sections(rng, host, workers, min(rng.lognormvariate(7.5, 0.8), 45_000))
        if rng.random() < 0.3:
            text += "\nRead [the notes](notes.md) first.\n"
            (root / name / "notes.md").write_text(_sections(rng, host, workers, 1500), "utf-8")
        if rng.random() < 0.1:
            text += "\nKeep to [the house rules](../../../rules.md).\n"
        (root / name / "SKILL.md").write_text(text, "utf-8")
    (folder / "rules.md").write_text("\n\n".join(_prose(rng, 60) for _ in range(20)), "utf-8")
    return sorted(path.parent for path in folder.glob(".*/skills/*/SKILL.md"))


def reword(folders):
    """Change a word in each skill, which often breaks a pin."""
    rng = Random(0)
    for folder in folders:
        text = (folder / "SKILL.md").read_text("utf-8")
        (folder / "SKILL.md").write_text(
            text.replace(f" {rng.choice(WORDS)} ", " and ", 1), "utf-8"
        )


def _pinned(rng, example, folder):
    head, *pins = re.split(r"(?m)^(?=  \S)", example.with_name(PIN_FILE).read_text("utf-8"))
    if rng.random() < 0.3:
        pins.remove(rng.choice(pins))
    (folder / PIN_FILE).write_text(head + "".join(pins), "utf-8")
    return example.read_text("utf-8").split("---\n", 2)[2]


def _sections(rng, host, workers, size):
    def call(form):
        skill = rng.choice(workers) if rng.random() < 0.95 else f"missing-{rng.choice(WORDS)}"
        return form.format(text=_prose(rng, 5), word=rng.choice(WORDS), skill=skill)

    def fence():
        return "\n".join(["```js", *map(call, CALLS[host]), "```"])

    blocks = (
        lambda: f"## {_prose(rng, 3)}",
        lambda: _prose(rng, rng.randrange(20, 90)),
        lambda: _prose(rng, rng.randrange(20, 90)),
        lambda: "\n".join(f"{n}. {_prose(rng, 14)}" for n in range(1, 5)),
        lambda: f"{_prose(rng, 20)} Allow {rng.randrange(99)} minutes. {_prose(rng, 20)}",
        lambda: f"| When | Do |\n|-|-|\n| {_prose(rng, 6)} | `{call(rng.choice(CALLS[host]))}` |",
        fence,
    )
    text = f"\n## For each teammate\n\n{fence()}\n"
    while len(text) < size:
        text += f"\n{rng.choice(blocks)()}\n"
    return text


def _prose(rng, words):
    sentences = (rng.choices(WORDS, k=min(words - done, 14)) for done in range(0, words, 14))
    return " ".join(f"{' '.join(sentence).capitalize()}." for sentence in sentences)
