"""No credential, and by default no free text, gets from a log into a report."""

import json
import random
import string

import pytest
from click.testing import CliRunner
from log_writers import ClaudeLog, DshLog, claude_team, dsh_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.audit.redact import Redactor
from pytest_agentteams.cli import main
from pytest_agentteams.core import events as ev
from pytest_agentteams.credentials import credentials_in, masked
from pytest_agentteams.errors import InputError

BASE62 = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
STYLES = ["end-turn", "hub-and-spoke", "discussion"]
PROSE = "marmalade"  # an ordinary word, which only hiding the whole text keeps out


def made_up(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


# Each is a form with a gap, and the secret that fills the gap.
KEYS = [
    ("sk-ant-api03-{}", made_up(60)),
    ("sk-{}", made_up(32, HEX)),
    ("sk_live_{}", made_up(24)),
    ("ghp_{}", made_up(36)),
    ("github_pat_{}", made_up(22) + "_" + made_up(40)),
    ("glpat-{}", made_up(20)),
    ("xoxb-{}", "1234567890-" + made_up(24)),
    ("AKIA{}", made_up(16, string.ascii_uppercase)),
    ("AIza{}", made_up(35)),
    ("hf_{}", made_up(34, string.ascii_letters)),
    ("tok_{}", "TEST9876543210fedcba"),
    ("eyJhbGciOiJIUzI1NiJ9.{}", made_up(30) + "." + made_up(43)),
    ("-----BEGIN RSA PRIVATE KEY-----\n{}", "shortline"),
    ("{}", made_up(13) + "/" + made_up(7) + "/" + made_up(18)),
    ("{}", made_up(40, HEX)),
    ("{}", made_up(32)),
    ("{}", made_up(25, string.ascii_lowercase + string.digits)),
    ("postgres://app:{}@db/app", "swordfish"),
    ("https://example.test/?api_key={}", "swordfish"),
    ("hooks.slack.com/services/T01/B02/{}", "swordfish"),
    ("DB_PASSWORD={}", "swordfish"),
    ('"client_secret": "{}"', "sword fish"),
    ("password: {}", "swordfish"),
    ("the password is {}", "sw0rdf!sh"),
    ("Authorization: Bearer {}", "sword.fish99"),
    ("API_KEY={}", "0b9e4f52-7c1d-4e8a-9f36-5d2a8c7b1e40"),
    ("deploy --token {}", "swordfish"),
    ("curl -u ada:{}", "swordfish"),
    ("mysql -u root -p{}", "swordfish"),
    ("postgres://app:{}@db/app", "sword/fish"),
    ("Authorization: Token {}", "swordfish"),
    ("<password>{}</password>", "swordfish"),
    ("'api_key' => '{}'", "swordfish"),
    ("PASS={}", "swordfish"),
    ("API_KEY_FOR_THE_PRODUCTION_REGION_WEST={}", "swordfish"),
    ("**Password**: {}", "swordfish"),
    ("`password`: `{}`", "swordfish"),
    ("密码\uff1a{}", "swordfish"),
    ("openssl enc -pass pass:{}", "swordfish"),
    ("echo {} | sudo -S true", "swordfish"),
]
UUID = "0b9e4f52-7c1d-4e8a-9f36-5d2a8c7b1e40"
# Forms in which only the label tells that the value is a secret.
LABELS = [
    *("Password : {}", "password:\t{}", "PASSWORD     = {}", "pw={}", "passcode: {} for now"),
    *("secret: {} for now", "token: {}", "API key: {}", "accessToken: {}", "dbPass={}"),
    *("licenseKey: {}", "X-Auth: {}", "key: {}", "pass: {}", "SECRET_KEY_BASE: {}"),
    *("**API key:** {}", "`token`: `{}`", '\\"token\\":\\"{}\\"', 'env["API_KEY"] = "{}"'),
    *('password: str = "{}"', "ENV DB_PASSWORD {}", "| Password | {} |"),
    *("password for staging: {}", "The password is {}.", 'the token is "{}" for now'),
]


def busy_dsh(root, name, text):
    """A team that breaks many rules, with `name` in every name and `text` in all free text."""
    log = DshLog(root)
    log.mail("lead", {"kind": "user"}, text)
    task = log.create(name, [name])
    log.spawn("ada", text)
    log.update("ada", task, "claim")
    for _ in range(4):
        log.call("ada", "team_task_list", note=text)
        log.call("ada", "send_message", text, "TEAM_MEMBER_NOT_FOUND", target=name, message=text)
    log.call("ada", "bash", text, command=f"KEY='{PROSE} x' make {text}", description=text)
    log.call("ada", "grep", text, pattern=text)
    log.call("ada", name, text, name, **{name: text})
    log.call("ada", "skill", text, name=name)
    log.call("ada", "read", text, file_path="a", **{name: text})
    log.write("ada", f"other/{name} .md", text)
    log.send("ada", "lead", text)
    log.send("ada", "lead", text)
    log.stop("ada", text)
    log.stop("lead", text)
    log.row("lead", "team/task", task={"id": "x", "revision": 1, "subject": "", "status": text})
    return log.save()


def busy_claude(root, name, text):
    log = ClaudeLog(root)
    log.row("lead", "user", {"content": text})
    task = log.create(name, description=text, **{name: text})
    log.spawn("ada", text, subagent_type=name, model=name)
    log.spawn("bob", text)
    log.update("lead", task, owner=name)
    log.call("lead", "AskUserQuestion", {"answers": {text: text}}, questions=[{"question": text}])
    log.call("ada", "Bash", error=text, command=f"make {text}", description=text)
    log.call("ada", "Bash", command=f'"{text}"')
    log.call("ada", "Grep", pattern=text)
    log.call("ada", "WebFetch", url=text)
    log.call("ada", name, query=text)
    log.call("ada", "Skill", skill=name, args=text)
    log.call("ada", "SendMessage", error=text, to=name, message=text, summary=text)
    log.write("ada", f"{name} .md", text)
    log.write("bob", f"{name} .md", text, before=text)
    log.send("ada", "bob", text)
    log.send("lead", "ada", {"type": name, "reason": text, "name": text})
    for member in ("ada", "bob", "lead"):
        log.stop(member, text)
    return log.save()


def everything_shown(root, **options):
    problems = []
    audits = audit_logs(root, styles=STYLES, on_problem=problems.append, **options)
    shown = [str(problem) for problem in problems]
    for audit in audits:
        public = {key: value for key, value in vars(audit).items() if not key.startswith("_")}
        shown += [audit.explain(), repr((audit, public, audit.events))]
        shown.append(json.dumps([audit.record(), audit.timeline()]))
    return "\n".join(shown)


teams = pytest.mark.parametrize("team", [busy_dsh, busy_claude])


@teams
@pytest.mark.parametrize(("form", "secret"), KEYS, ids=[form for form, _ in KEYS])
def test_a_key_is_masked_even_with_the_text_shown(tmp_path, team, form, secret):
    key = form.format(secret)
    shown = everything_shown(team(tmp_path, key, f"{key} it is"), show_text=True)
    assert "[masked-1]" in shown
    assert secret[:8] not in shown
    assert secret[-8:] not in shown


@pytest.mark.parametrize("form", LABELS)
def test_a_word_a_short_key_and_a_uuid_are_masked_after_a_label(form):
    for secret in ("hunter", "a1b2", UUID):
        assert secret[-4:] not in masked(form.format(secret))


@pytest.mark.parametrize("form", ["the token for staging is {} now", "secret_id: {}"])
def test_a_uuid_is_masked_a_few_words_after_a_label(form):
    assert masked(form.format(UUID)) == form.format("[masked]")


@teams
def test_free_text_is_shown_only_when_asked_for(tmp_path, team):
    team(tmp_path, "parser", f"{PROSE} please")
    hidden = everything_shown(tmp_path)
    assert PROSE not in hidden
    assert "make ..." in hidden
    assert "parser .md" in hidden
    assert f"make {PROSE} please" in everything_shown(tmp_path, show_text=True)


@pytest.mark.parametrize("team", [dsh_team, claude_team])
def test_a_key_in_any_field_of_any_row_is_masked(tmp_path, team):
    """Each text in turn gets a key wherever it stands, so that ids and names still pair up."""
    key, log = f"ghp_{made_up(36)}", team(tmp_path)
    log.save()
    files = {path: path.read_text() for path in tmp_path.rglob("*.json*")}
    texts = set()
    for line in "".join(files.values()).replace("}{", "}\n{").splitlines():
        json.loads(line, object_hook=lambda row: texts.update(map(str, row.values())))
    for text in sorted(text for text in texts if 1 < len(text) < 30 and text[-1].isalpha()):
        for path, content in files.items():
            path.write_text(content.replace(f'"{text}"', f'"{text} {key}"'))
        assert key[4:12] not in everything_shown(tmp_path, show_text=True), text


def test_members_whose_names_are_masked_stay_apart(tmp_path):
    log, names = ClaudeLog(tmp_path), [made_up(30, seed=seed) for seed in (1, 2)]
    for name in names:
        log.spawn(name)
        log.write(name, "a.py")
    [audit] = audit_logs(log.save())
    assert len(audit.members) == 3
    assert not any(name in everything_shown(tmp_path) for name in names)


def test_an_error_does_not_quote_a_key(tmp_path):
    key, log = f"ghp_{made_up(36)}", dsh_team(tmp_path)
    log.lines["ada"][0] = log.lines["ada"][0].replace(b"s-lead", key.encode())
    with pytest.raises(InputError, match=r"session \[masked-1\]") as caught:
        audit_logs(log.save())
    frames = caught.traceback[1:]
    assert key not in repr([frame.locals for frame in frames])


def test_the_command_and_the_fixture_take_the_option(pytester):
    busy_dsh(pytester.path / "logs", "parser", PROSE)
    for options in ([], ["--show-text"]):
        result = CliRunner().invoke(main, ["audit", "logs", "--html", "page.html", *options])
        assert (PROSE in result.output) == bool(options)
        assert (PROSE in (pytester.path / "page.html").read_text()) == bool(options)
    for show_text in (False, True):
        pytester.makepyfile(f"def test(team_audit): team_audit('logs', show_text={show_text})")
        pytester.runpytest("-l", "--junitxml=junit.xml").assert_outcomes(failed=1)
        assert (PROSE in (pytester.path / "junit.xml").read_text()) == show_text


def test_the_text_of_a_new_kind_of_event_is_hidden():
    class Mused(ev.Event):
        musing: str

    [safe] = Redactor().events([Mused("ada", PROSE)])
    assert (type(safe), safe.actor, safe.musing) == (Mused, "ada", "...")


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("pytest", "pytest"),
        ("  ./run.sh\n--flag", "./run.sh ..."),
        ("A=1 B='x y' C=\"z z\" make all", "make ..."),
        ("A=$(echo word word) make", "..."),
        ("A=first\\ word make", "..."),
        ("A='cut off here", "..."),
        ("PASS=word", "..."),
    ],
)
def test_only_a_commands_program_is_shown(command, shown):
    [call] = Redactor().events([ev.Called("ada", "bash", {"command": command})])
    assert call.args == {"command": shown}


@pytest.mark.parametrize(
    "text",
    [
        "src/main/java/com/shop/OAuth2AuthorizationServerConfiguration.java",
        "components/UI/APIKeyListV2/useGetAPIKeysQuery.tsx",
        "db/migrate/20240115103000_add_token_to_users.rb",
        "reports/2024-01-15T10-30-00Z-run/README.md",
        "0b9e4f52-7c1d-4e8a-9f36-5d2a8c7b1e40/subagents/agent-aada-0f12ab34cd56ef78.jsonl",
        "auth: add password reset and token refresh",
        "Key: the password is stored in the vault",
        "first pass: read the files, max_tokens: 4000, hotkey: ctrl",
        f"projects/-app-auth/{UUID}.jsonl",
        "Move to sk-learn-pipelines with hf_hub_download",
        "mcp__claude_ai_Linear__list_issues",
        "claude-sonnet-4-5-20250929",
    ],
)
def test_ordinary_names_are_left_alone(text):
    assert credentials_in(text) == []


@pytest.mark.parametrize("alphabet", [BASE62, BASE62 + "+/", BASE62 + "-_", HEX])
def test_random_keys_are_found_by_their_randomness(alphabet):
    keys = [made_up(40, alphabet, seed) for seed in range(500)]
    missed = [key for key in keys if not credentials_in(key)]
    assert len(missed) <= 2
