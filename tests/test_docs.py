"""The manual is true: its examples run, its links lead somewhere and its reference is current.

A page's fences run in order, in a project that has what the page assumes. A fence's first two
words pick the method of `Reader` that follows it, so one of an unknown kind fails its page.
"""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from pytest_agentteams.cli import main
from pytest_agentteams.wire.endpoint import Endpoint
from pytest_agentteams.wire.loopback import serve

ROOT = Path(__file__).parents[1]
DOCS, TESTS = ROOT / "docs", ROOT / "tests"
README = ROOT / "README.md"
PAGES = [README, *sorted(set(DOCS.rglob("*.md")) - set(DOCS.glob("examples/**/*.md")))]
REAL = [
    pytest.mark.real_runtime,
    pytest.mark.skipif(not find_spec("deepseek_harness_runtime"), reason="needs the extra `dsh`"),
]
ONE_JOB = "plan: {parser: {by: impl, writes: [src]}}\n"
FEW_EXAMPLES = """from hypothesis import settings
settings.register_profile("manual", max_examples=5, derandomize=True)
settings.load_profile("manual")
"""
load_yaml = YAML(typ="safe").load


def read(path):
    return path.read_text(encoding="utf-8")


def tokens(page, kind):
    blocks = MarkdownIt().enable("table").parse(read(page))
    inline = [child for block in blocks for child in block.children or ()]
    return [token for token in blocks + inline if token.type == kind]


def fences(page, info):
    return [fence.content for fence in tokens(page, "fence") if fence.info == info]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def skill(name, body):
    return f"---\nname: {name}\ndescription: Leads a team.\n---\n{body}"


class Reader:
    """Does what a page says, in a folder that is also the home folder."""

    def __init__(self, folder):
        self.folder = folder
        self.output = ""
        self.unused = set()
        self.env = {
            "HOME": str(folder),
            "PYTEST_ADDOPTS": "-p no:anyio -p no:respx",  # which no page uses, and are slow to load
            "DSH_HOME": str(folder / ".dsh"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
        }

    def follow(self, page):
        for fence in tokens(page, "fence"):
            words = fence.info.split()
            kind = "file" if words[1:2] == ["file"] else "_".join(words[:2]).replace("-", "_")
            assert hasattr(self, kind), f"nothing runs the fence at line {fence.map[0] + 1}"
            getattr(self, kind)(fence.content, *words[2:])
        assert not self.unused, "no command follows these files"

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def run(self, command, status=0):
        done = subprocess.run(
            ["bash", "-c", command], cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        self.output = done.stdout
        assert done.returncode == status, f"$ {command}\n{done.stdout}{done.stderr}"
        assert not re.search(r"^=+ \d+ skipped in", done.stdout, re.MULTILINE), "nothing ran"
        self.unused.clear()

    def file(self, text, name):
        self.save(name, text)
        self.unused.add(name)

    def sh(self, text, last_status=0):
        *commands, last = text.replace("\\\n", "").splitlines()
        for command in commands:
            self.run(command)
        self.run(last, last_status)

    sh_real = sh

    def sh_claude(self, text):
        """These need the real Claude Code, so tests/hosts/claude_code/real runs them."""

    def mermaid(self, text):
        """A diagram has nothing to run."""

    def sh_fails(self, text):
        self.sh(text, last_status=1)

    def sh_setup(self, text):
        """These install the project, so CI runs them itself: see the test of that below."""

    def text_output(self, text):
        """Part of what the last command printed. `...` stands for anything."""
        shown, printed = (re.sub(" +", " ", one) for one in (text, self.output))
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.search(pattern, printed, re.DOTALL), f"the command printed:\n{self.output}"

    def text_shared(self, text):
        """Output for a skill that is not in this repository, so tests/shared checks it."""

    def python_test(self, text):
        self.save("test_example.py", text)
        self.run("pytest test_example.py")

    def python_script(self, text):
        self.save("example.py", text)
        self.run("python example.py")

    def yaml_scenario(self, text):
        self.save("team.scenario.yaml", text)
        self.run("pytest team.scenario.yaml")

    def yaml_protocol(self, text):
        """More keys for the guide's protocol."""
        first = self.folder / "skills/ship/ship.protocol.yaml"
        self.save("skills/ship/more.protocol.yaml", read(first) + text)
        self.run("pytest skills/ship/more.protocol.yaml")

    def yaml_fake(self, text):
        self.save("fakes/mine.yaml", text)
        expected = (
            "expect: {findings: out-of-scope-write, may: [write-without-task, unverified-done]}"
        )
        self.yaml_scenario(f"{ONE_JOB}team: {{impl: mine}}\n{expected}")

    def yaml_pins(self, text):
        copy_examples(self, to="copy", without=["*.pins.yaml"])
        self.save("copy/team-lead/agentteams.pins.yaml", text)
        self.run("agentteams check copy")
        assert "evidence: text, policy" in self.output
        shutil.rmtree(self.folder / "copy")

    def yaml_pre_commit(self, text):
        [hook] = load_yaml(text)["repos"][0]["hooks"]
        [ours] = load_yaml(read(ROOT / ".pre-commit-hooks.yaml"))
        assert hook.items() - ours.items() == {("language", "system")}
        self.run(hook["entry"])

    def toml_settings(self, text):
        self.save("pyproject.toml", text)
        self.yaml_scenario(ONE_JOB)

    def markdown_skill(self, text):
        self.save("quiet/lead/SKILL.md", skill("lead", text))
        self.run("agentteams check quiet --host dsh --strict")


def copy_examples(reader, host="dsh", to="skills", without=()):
    ignore = shutil.ignore_patterns("*.protocol.yaml", *without)
    shutil.copytree(DOCS / "examples" / host, reader.folder / to, ignore=ignore)


def save_logs(reader):
    writers, folder = runpy.run_path(TESTS / "audit/log_writers.py"), reader.folder
    writers["claude_team"](folder / ".claude").save()
    writers["dsh_team"](folder / ".dsh").save()
    writers["dsh_team"](folder / "logs/release").save()
    writers["dsh_team"](folder, stray="setup.cfg").save()
    team = writers["claude_team"](folder / "one", session="session")
    team.save()
    shutil.copytree(team.path("lead").parent, folder, dirs_exist_ok=True)


def save_boards(reader):
    board = read(TESTS / "fuzz/sheet_board.py")
    reader.save("my_board.py", board)
    reader.save("leaky_board.py", board.replace("len(self.live()) >=", "len(self.tasks) >="))
    reader.save("conftest.py", FEW_EXAMPLES)


def save_skills_to_check(reader):
    calls = (
        'team_task_create subject="api" description="Add the route." write_scopes=["src/api/**"]\n'
        'spawn_teammate name="ada" description="Writes." prompt="Take task-1."\n'
        'send_message target="ada" message="Go."\n'
    )
    reader.save(".dsh/skills/lead/SKILL.md", skill("lead", "\n" * 8 + f"```\n{calls}```\n"))
    relay = 'Call `start_worker(task="a")`, then `ping_worker` and `list_workers`.\n'
    reader.save("relay-skills/lead/SKILL.md", skill("lead", relay))
    copy_examples(reader, "claude-code", ".claude/skills", without=["*.pins.yaml"])


def save_the_guides_skill(reader):
    for fence in tokens(DOCS / "guide.md", "fence"):
        if " file " in fence.info:
            reader.save(fence.info.split()[-1], fence.content)
    reader.run("agentteams check --fix")


def serve_a_model(reader, stack):
    """A script on loopback stands in for the provider."""
    stand_in = runpy.run_path(TESTS / "models/stand_in.py")
    url = stack.enter_context(serve(Endpoint(stand_in["StandIn"]())))
    reader.env |= {"OPENAI_API_KEY": stand_in["KEY"], "OPENAI_BASE_URL": f"{url}/v1"}
    reader.save("old/team-lead/SKILL.md", skill("team-lead", "Spawn first.\n"))


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def reader(page, tmp_path, stack):
    reader = Reader(tmp_path)
    match page.stem:
        case "guide":
            save_logs(reader)
        case "protocols":
            save_the_guides_skill(reader)
        case "pins" | "ci":
            copy_examples(reader)
        case "settings":
            (tmp_path / "tests/team/fakes").mkdir(parents=True)
        case "check":
            save_skills_to_check(reader)
        case "audit" | "timeline":
            save_logs(reader)
        case "fuzz":
            save_boards(reader)
        case "generate":
            reader.save("vault/agents/agent-qa.md", "---\npurpose: Plans tests.\n---\n")
        case "real-runtime":
            reader.save("team.scenario.yaml", ONE_JOB)
        case "models":
            reader.save("team.scenario.yaml", ONE_JOB)
            copy_examples(reader)
            serve_a_model(reader, stack)
    return reader


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=name_of(page), marks=REAL if fences(page, "sh real") else ())
        for page in PAGES
        if tokens(page, "fence")
    ],
)
def test_the_examples_run(page, reader):
    if other := re.search(r"<!-- (\S+) runs the fences of this page", read(page)):
        assert name_of(page) in read(ROOT / other[1])
    else:
        reader.follow(page)


@pytest.mark.parametrize("page", [pytest.param(DOCS / "exploring.md", id="stall", marks=REAL)])
def test_the_stall_is_the_same_on_the_real_runtime(page, reader):
    reader.follow(page)
    replay = re.search(r"^Replay: (.*)", reader.output, re.MULTILINE)[1]
    reader.sh_fails(f"{replay} --agentteams-runtime=real")
    assert "on the real dsh" in reader.output
    reader.text_output(fences(page, "text output")[0])


@pytest.mark.parametrize(
    "text",
    [
        "```ruby\nputs 1\n```",
        "```sh\nfalse\ntrue\n```",
        "```sh fails\ntrue\n```",
        "```sh\necho one\n```\n```text output\ntwo\n```",
        "```yaml file unused.yaml\na: 1\n```",
    ],
)
def test_a_wrong_page_is_caught(text, tmp_path):
    reader = Reader(tmp_path)
    reader.save("page.md", text)
    with pytest.raises(AssertionError):
        reader.follow(tmp_path / "page.md")


def test_ci_runs_each_setup_command():
    commands = [text.strip() for page in PAGES for text in fences(page, "sh setup")]
    assert commands
    assert [command for command in commands if command not in read(ROOT / ".ci/run")] == []


def test_commands_and_options_in_prose_exist():
    listed = set(re.findall(r"--agentteams-[a-z-]+", read(DOCS / "reference/options.md")))
    for page in PAGES:
        assert set(re.findall(r"--agentteams-[a-z-]+", read(page))) <= listed, page
        for code in tokens(page, "code_inline"):
            if found := re.match(r"agentteams ([a-z]+)", code.content):
                known = {name for param in main.commands[found[1]].params for name in param.opts}
                assert set(re.findall(r"--[a-z-]+", code.content)) <= {*known, "--help"}, page


def test_the_readme_lists_every_page():
    links = {ROOT / token.attrs["href"] for token in tokens(README, "link_open")}
    assert set(PAGES) - links == {README}


def test_a_new_user_reads_at_most_2000_words():
    assert len((read(README) + read(DOCS / "guide.md")).split()) <= 2000


def anchors(page):
    titles = re.findall(r"^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_resolve(page):
    links = [token.attrs["href"] for token in tokens(page, "link_open")]
    links += [token.attrs["src"] for token in tokens(page, "image")]
    assert [link for link in links if "://" not in link and not leads_somewhere(page, link)] == []


def test_no_page_installs_the_package_from_an_index():
    by_name = re.compile(r"pip install[^`\n]*pytest-agentteams")
    assert [page for page in PAGES if by_name.search(read(page))] == []


def test_the_reference_is_what_the_code_generates():
    pages = dict(runpy.run_path(DOCS / "generate.py")["pages"]())
    assert set(pages) == {*DOCS.glob("reference/*"), *DOCS.glob("*.schema.json")}
    stale = [name_of(path) for path, text in pages.items() if read(path) != text]
    assert not stale, "run `python docs/generate.py`"


@pytest.fixture(scope="module")
def schema():
    schema = json.loads(read(DOCS / "scenario.schema.json"))
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_schema_accepts_the_library_and_the_manual(schema):
    library = [read(path) for path in (ROOT / "scenarios").rglob("*.scenario.yaml")]
    manual = [text for page in PAGES for text in fences(page, "yaml scenario")]
    assert library
    for text in library + manual:
        schema.validate(load_yaml(text))


@pytest.mark.parametrize(
    "text",
    [
        "plan: {a: {by: impl, writes: src}}",
        "team: {impl: drifter}",
        "faults: [model-error, slow-member]",
        "faults: model-error",
        "files: {empty.txt: }",
        "rules: {polling: off}",
    ],
)
def test_the_schema_accepts_short_forms(schema, text):
    schema.validate(load_yaml(text))


@pytest.mark.parametrize(
    "text",
    [
        "plna: {}",
        "plan: {a: {by: impl, wirtes: src}}",
        "steps: [{by: lead, cal: list_agents}]",
        "faults: {kinds: model-error, at_mots: 1}",
        "expect: {finding: polling}",
        "rules: {polling: of}",
    ],
)
def test_the_schema_rejects_a_misspelling(schema, text):
    assert not schema.is_valid(load_yaml(text))
