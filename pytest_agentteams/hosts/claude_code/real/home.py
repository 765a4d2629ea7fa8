"""The home folder of one run: how the program is set up there, and the state that it keeps."""

import json
import os
import shlex
import shutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ....files import write_text
from ....logs.reader import json_object
from ....wire.chat import Json
from ..config import ClaudeCodeConfig
from ..names import address

MODEL = "sonnet"
REPORT_PATH = "/report"  # on our server, for the hooks that only report
RUNNER_PATH = "/runner"  # and for `hook_runner.py`
SESSION = "00000000-0000-4000-8000-000000000000"
IMPLICIT_TEAM = f"session-{SESSION[:8]}"

_WATCHED_HOOKS = (
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "UserPromptSubmit",
)
_SYSTEM_PATH = f"/usr/local/bin:{os.defpath}"
_AN_HOUR = "3600000"
_SWITCHES = {
    "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1",
    "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
    "ENABLE_TOOL_SEARCH": "false",
    # Nothing but model requests leaves the program, and it does not replace itself.
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "DISABLE_AUTOUPDATER": "1",
    # A CLAUDE.md can import any file, and is looked for in every parent of the workspace.
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    # A request that we hold is not sent again.
    "CLAUDE_STREAM_IDLE_TIMEOUT_MS": _AN_HOUR,
    "API_TIMEOUT_MS": _AN_HOUR,
}
_PLACEHOLDER = "999999"  # the id of a task of ours, which no call or hook ever sees


class Home:
    """A fresh folder that is all the program knows of the machine."""

    def __init__(
        self, folder: Path, url: str, plugins: Sequence[Path], config: ClaudeCodeConfig
    ) -> None:
        self.folder = folder
        # The search for project settings and skills goes upward, and stops at the home.
        self.workspace = folder / "workspace"
        self.team = IMPLICIT_TEAM
        self._config = folder / ".claude"
        self._runner = folder / "hook-runner"
        self._url = url
        self._plugins = plugins
        self._max_refusals = config.max_refusals
        self.workspace.mkdir()

    # Setting up.

    def write_settings(self, hooks: defaultdict[str, list[Json]]) -> None:
        """`hooks` are the scenario's, by event."""
        script = Path(__file__).with_name("hook_runner.py")
        runner = shlex.join([sys.executable, "-I", "-S", str(script), self._url + RUNNER_PATH])
        write_text(self._runner, f'#!/bin/sh\nexec {runner} "$@"\n')
        self._runner.chmod(0o700)
        for event in _WATCHED_HOOKS:
            hooks[event].append({"hooks": [{"type": "http", "url": self._url + REPORT_PATH}]})
        settings = {
            "hooks": hooks,
            # A bare `Bash` would remove the tool, and a plugin's hooks would never see its calls.
            "permissions": {"allow": ["Skill"], "deny": ["Bash(**)"]},
            "disableSkillShellExecution": True,
            "prefersReducedMotion": True,
            "promptSuggestionEnabled": False,
        }
        state = {
            "hasCompletedOnboarding": True,
            "projects": {str(self.workspace): {"hasTrustDialogAccepted": True}},
        }
        write_text(self._config / "settings.json", json.dumps(settings))
        write_text(self._config / ".claude.json", json.dumps(state))

    def environment(self) -> dict[str, str]:
        url = self._url
        folders = ("HOME", "TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR")
        return {
            **dict.fromkeys(folders, str(self.folder)),
            "CLAUDE_CONFIG_DIR": str(self._config),
            "GIT_CEILING_DIRECTORIES": str(self.folder),
            # A hook whose interpreter is not found passes in silence.
            "PATH": os.environ.get("PATH", _SYSTEM_PATH) if self._plugins else _SYSTEM_PATH,
            "CLAUDE_CODE_SHELL_PREFIX": str(self._runner),
            "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": str(self._max_refusals),
            "SHELL": "/bin/sh",
            "TERM": "xterm",
            "LANG": "C.UTF-8",
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_AUTH_TOKEN": "dummy",
            # A request for any other host comes to our server too, which refuses it.
            **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), url),
            **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1"),
            **_SWITCHES,
        }

    def arguments(self, prompt: str) -> list[str]:
        return [
            f"--model={MODEL}",
            f"--session-id={SESSION}",
            "--teammate-mode=in-process",
            "--permission-mode=acceptEdits",
            "--allowedTools=Glob,Grep",  # it offers these two only when they are named
            "--strict-mcp-config",
            *(f"--plugin-dir={plugin}" for plugin in self._plugins),
            "--",
            prompt,
        ]

    # The program's state.

    def tasks(self) -> list[Json]:
        """The board, in order of creation."""
        files = [file for file in self._board.glob("*.json") if file.stem != _PLACEHOLDER]
        return sorted(filter(None, map(_read, files)), key=lambda task: int(task["id"]))

    def unread(self, member: str) -> list[Json]:
        """The mail that the program has not yet taken from a member's inbox."""
        return [letter for letter in _read(self._inbox(member)) or () if not letter.get("read")]

    def inbox_version(self, member: str) -> int | None:
        with suppress(FileNotFoundError):
            return self._inbox(member).stat().st_mtime_ns
        return None

    def roster(self) -> list[str]:
        team = _read(self._config / "teams" / self.team / "config.json") or {}
        return [member["name"] for member in team.get("members", ())]

    def lead_stops(self) -> list[Json]:
        """A row of the Lead's transcript for each time that its Stop hooks have all run."""
        transcripts = self._config.glob(f"projects/*/{SESSION}.jsonl")
        lines = [line for file in transcripts for line in file.read_bytes().splitlines()]
        rows = (json_object(line) for line in lines if b'"subtype":"stop_hook_summary"' in line)
        return [row for row in rows if row]

    def prevent_sweep(self) -> None:
        """A finished board is wiped by the wall clock, unless it has an open task."""
        task = {"id": _PLACEHOLDER, "subject": "Wait", "description": "Wait", "status": "pending"}
        text = json.dumps(task | {"blocks": [], "blockedBy": []})
        write_text(self._board / f"{_PLACEHOLDER}.json", text)

    def allow_sweep(self) -> None:
        (self._board / f"{_PLACEHOLDER}.json").unlink(missing_ok=True)

    def copy_logs(self, target: Path) -> None:
        self.allow_sweep()
        passing = shutil.ignore_patterns("*.tmp.*", "*.lock")
        for name in ("projects", "tasks", "teams"):
            if (self._config / name).is_dir():
                shutil.copytree(self._config / name, target / name, ignore=passing)

    @property
    def _board(self) -> Path:
        return self._config / "tasks" / self.team

    def _inbox(self, member: str) -> Path:
        return self._config / "teams" / self.team / "inboxes" / f"{address(member)}.json"


def _read(file: Path) -> Any:
    """None for a file that is gone, or is being written."""
    with suppress(FileNotFoundError, ValueError):
        return json.loads(file.read_bytes())
    return None
