"""Whatever a user gives us ends in a result or an InputError."""

import json
import os
from contextlib import suppress
from copy import deepcopy

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from row_fuzzer import slots

from pytest_agentteams import InputError, run_scenario
from pytest_agentteams.cli import main
from pytest_agentteams.core.patterns import PatternError, glob, regex
from pytest_agentteams.explore.tokens import Token
from pytest_agentteams.files import read_text, write_text
from pytest_agentteams.pins.pinfile import PinFile
from pytest_agentteams.project.settings import load_settings
from pytest_agentteams.scenario.fakes import fake_files, load_fake
from pytest_agentteams.scenario.library import library, scenarios_under
from pytest_agentteams.yamlfile import Document, parse_yaml

fuzzed = settings(
    derandomize=True, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
ODD = [None, True, -1, 0, 10**400, 1e300, float("nan"), "", " ", "Lead", "a\0b", "\ud83d", "é²"]
ODD += ["../x", "a:b", "[", "9" * 5000, [], [[]], [None], ["x", 1], {}, {"a": {}}]
PLAN = "plan: {parser: {by: impl, writes: src}}\n"
PINS = {"version": 1, "host": "dsh", "pins": {"delegate-search": {"under": ["A"], "text": "B"}}}
CALLS = {
    "dsh@0.2.1": ("team_task_create", {"subject": "a", "description": "b"}),
    "claude-code@2.1.358": ("TaskCreate", {"subject": "a", "description": "b"}),
    "flow-state@": ("addTask", {"goal": "a"}),
}


def mutated(data, valid):
    copy = deepcopy(valid)
    places = list(slots(copy))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    odd, old = data.draw(st.sampled_from(ODD)), holder.pop(key)
    if isinstance(holder, list):
        holder.insert(key, odd)
    elif data.draw(st.booleans()) or isinstance(odd, list | dict):
        holder[key] = odd
    else:
        holder[odd] = old
    return copy


def command(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def recording(label, **step):
    (host, version), (tool, args) = label.split("@"), CALLS[label]
    header = {"host": host, "version": version, "config": {"model": "m"}}
    return [header, {"n": 1, "actor": "lead", "tool": tool, "args": args, "ok": True} | step]


def conform(folder, rows):
    (folder / "run.JSONL").write_text("\n".join(map(json.dumps, rows)))
    return command("conform", folder)


@pytest.fixture
def run(tmp_path):
    def write_and_run(text):
        (path := tmp_path / "a.scenario.yaml").write_text(text, encoding="utf-8")
        return run_scenario(path)

    return write_and_run


@fuzzed
@given(data=st.data())
def test_a_mutated_scenario(run, data):
    spec = Document.read(data.draw(st.sampled_from(library()))).data
    if isinstance(spec.get("host"), list):
        spec["host"] = data.draw(st.sampled_from(spec["host"]))
    with suppress(InputError):
        assert run(json.dumps(mutated(data, spec))).verdict in ("pass", "fail", "inconclusive")


@fuzzed
@given(data=st.data())
def test_a_mutated_fake(tmp_path, data):
    valid = Document.read(data.draw(st.sampled_from(sorted(fake_files().values())))).data
    (path := tmp_path / "fake.yaml").write_text(json.dumps(mutated(data, valid)))
    with suppress(InputError):
        assert load_fake(path).role in ("lead", "teammate")


@fuzzed
@given(data=st.data())
def test_mutated_pins_are_written_as_they_were_read(tmp_path, data):
    try:
        pins = PinFile.of(json.dumps(mutated(data, PINS)), tmp_path)
    except InputError:
        return
    assert PinFile.of(pins.render(), tmp_path) == pins


@fuzzed
@given(data=st.data(), label=st.sampled_from(list(CALLS)))
def test_a_mutated_recording(tmp_path, data, label):
    result = conform(tmp_path, mutated(data, recording(label)))
    assert ("error: " in result.stderr) == (result.exit_code == 2)


@fuzzed
@given(at=st.integers(0, 50), cut=st.integers(0, 3), new=st.text("aZ0-_.é\0", max_size=3))
def test_a_mutated_token(at, cut, new):
    text = str(Token(*["abc123"] * 5, (1, 4), (2, 0, 300, 1)))
    try:
        token = Token.parse(text[:at] + new + text[at + cut :])
    except InputError:
        return
    assert all(number >= 0 for number in token.choices)
    assert Token.parse(str(token)).dropped == token.dropped


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: !!bool perhaps", "cannot be read"),
        ("a:\n\tb: 1", "a tab"),
        ("a:\xa01\nb: 2", "no-break space"),
        ("```yaml\na: 1\n```", "Markdown fence"),
        ("a: !!int ''", "cannot be read"),
        ("a: 0x" + "f" * 5000, "cannot be read"),
        ("a: !!binary aGk=", "invalid YAML"),
        ("a: !!set {b}", "invalid YAML"),
        ("a: {{name}}", "a key has to be text"),
        ("{1: a, '1': b}", "duplicate key"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]", "past the limit"),
        ("- &a0 []\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(60)), "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_yaml_is_refused_at_its_line(text, cause):
    with pytest.raises(InputError, match=rf"^\d+: .*{cause}"):
        parse_yaml(text)


def test_keys_are_text_as_written():
    text = "a: &a {1.10: x, null: =}\nb: {<<: *a, 1.10: y, true: z}"
    assert parse_yaml(text)["b"] == {"1.10": "y", "null": "=", "true": "z"}


def test_the_lead_and_a_fake_file_in_any_case(run, tmp_path):
    (tmp_path / "fakes").mkdir()
    (tmp_path / "fakes/Mine.Fake.YAML").write_text("role: Lead\nwithout: Delegate-Search")
    result = run("plan: {a: {by: LEAD, writes: src}}\nteam: {Lead: mine}")
    assert result.scenario.plan.jobs["a"].by == "lead"
    assert "delegate-search" not in result.scenario.parts["lead"].practices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("files: {a: x, ./a: y}", "spellings of the same name"),
        ("team: {lead: {}, Lead: {}}", "spellings of the same name"),
        (f"files: {{? {'a/' * 3000}: x}}", "at most 4,096 characters"),
        (f"team: {{impl: {'a' * 300}.yaml}}", "too long|no fake at"),
        ('team: {impl: "a\\0.py:b"}', "names no file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_scenario_is_refused_with_the_cause(run, text, cause):
    with pytest.raises(InputError, match=cause):
        run(PLAN + text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tool = 3\nagentteams = {}", "should be a table"),
        ("[tool.agentteams]\na = " + "[" * 5000, "invalid TOML"),
        ("[tool.agentteams]\na = " + "9" * 5000, "invalid TOML"),
        ("[tool.pytest-agentteams]", r"call it \[tool.agentteams\]"),
        ("[tool.AgentTeams]", r"call it \[tool.agentteams\]"),
        ("[tool.agentteams]\nlimits = {member = 3}", "did you mean 'members'"),
        ("[tool.agentteams]\nfakes = 'gone'", "there is no folder"),
    ],
    ids=lambda value: value[:30],
)
def test_settings_are_never_passed_over(tmp_path, text, cause):
    (tmp_path / "pyproject.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_settings(tmp_path)


def test_limits_in_settings_in_any_spelling(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.agentteams.limits]\nMessage-Bytes = 9")
    assert load_settings(tmp_path).limits == {"message_bytes": 9}


@pytest.mark.parametrize(
    "use", [lambda path: read_text(path, 9), lambda path: write_text(path, "")]
)
def test_only_regular_files_are_read_or_replaced(tmp_path, use):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in {"pipe": "a pipe", "": "a folder", "a\0": "NUL", "a" * 300: "long"}.items():
        with pytest.raises(InputError, match=cause):
            use(tmp_path / name)
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / ("a" * 255)).touch(0o600)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_paths_that_the_system_refuses(tmp_path, pytester):
    (tmp_path / "pyproject.toml").mkdir()
    assert "a folder" in command("init", tmp_path).stderr
    assert "too long" in command("init", "a" * 300).stderr
    # From Python 3.14, a path that is too long is simply not a file.
    for wanted, cause in (
        ("a" * 300, "(too long|unknown scenario)"),
        ("~nobody-at-all/a", "unknown"),
    ):
        result = pytester.runpytest(f"--agentteams-scenario={wanted}")
        result.stderr.re_match_lines([f"ERROR: .*{cause}"])


@pytest.mark.parametrize("label", CALLS)
def test_a_deep_recording_is_refused(tmp_path, label):
    deep = json.loads("[" * 60 + "]" * 60)
    assert ":2: the recording is past" in conform(tmp_path, recording(label, result=deep)).stderr


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("*.py", "a/.b.py", "a.pyc"),
        ("src/*", "src/a", "src/a/b"),
        ("/a", "a", "b/a"),
        ("**/a/**", "a/b/c", "ba/c"),
        ("a/**/b", "a/b", "ab"),
        ("a**/b", "ax/b", "a/x/b"),
        ("{src/**,*.{md,txt}}", "src/a/b", "a.py"),
        ("[a-c]?,", "bé,", "d1,"),
        ("[!a&&]", "b", "&"),
        (r"\[a].+", "[a].+", "a.x"),
        ("!src", "lib/a", "src/a"),
        ("*a" * 40 + "b", "a" * 200 + "b", "a" * 200),
        ("{a,b}" * 40, "ab" * 20, "a"),
    ],
    ids=lambda value: value[:20],
)
def test_globs_as_ripgrep_reads_them(pattern, hit, miss):
    assert (glob(pattern)(hit), glob(pattern)(miss)) == (True, False)


@pytest.mark.parametrize("pattern", ["(?=a)", r"(a)\1", "(", "((a{999}){999}){999}"])
def test_patterns_that_ripgrep_refuses(pattern):
    with pytest.raises(PatternError):
        regex(pattern)


@pytest.mark.parametrize(("host", "tool"), [("dsh", "grep"), ("claude-code", "Grep")])
def test_no_pattern_backtracks(run, host, tool):
    step = f"{{by: lead, call: {tool}, args: {{pattern: '^(a+)+$'}}}}"
    result = run(f"host: {host}\nfiles: {{miss: {'a' * 99}b, hit: aa}}\nsteps: {step}")
    found = str(result.calls()[0].result)
    assert ("hit" in found, "miss" in found) == (True, False)


@pytest.mark.parametrize(("host", "case"), [("dsh", str.lower), ("claude-code", str.title)])
def test_edits_cannot_fill_the_memory(run, host, case):
    edit = {"file_path": "f", "old_string": "a", "new_string": "a" * 5000, "replace_all": True}
    steps = [{"by": "lead", "call": case("read"), "args": {"file_path": "f"}}]
    steps += [{"by": "lead", "call": case("edit"), "args": edit}] * 3
    result = run(json.dumps({"host": host, "files": {"f": "a"}, "steps": steps}))
    assert "over the limit of 10 MB" in result.unmet[0]


def test_check_refuses_an_unknown_host_in_the_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text("[tool.agentteams]\ncheck_hosts = 'dhs'")
    result = CliRunner().invoke(main, ["check"])
    assert (result.exit_code, "did you mean 'dsh'" in result.output) == (2, True)


def test_folders_are_searched_only_so_deep(tmp_path):
    folder = tmp_path
    for level in range(1, 1100):
        (folder := folder / "d").mkdir()
        if level in (100, 101):
            (folder / f"at-{level}.scenario.yaml").write_text(PLAN)
    try:
        assert [path.name for path in scenarios_under(tmp_path)] == ["at-100.scenario.yaml"]
        assert [command(name, tmp_path).exit_code for name in ("audit", "conform")] == [2, 2]
    finally:
        os.removedirs(folder)  # pytest's own clean-up recurses
