"""The runtime's process. The SDK's own client would hand it our whole environment."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO, Any

from ....errors import InputError
from ....logs.reader import Json, json_object
from ....text import printable

EXITED = "exited"  # the method of a last message, which is ours
_SHUTDOWN_TIME = 10  # seconds
_STDERR_LINES = 12


def program() -> Path:
    try:
        return Path(import_module("deepseek_harness_runtime").bundled_runtime_path())
    except (ImportError, FileNotFoundError) as error:
        remedy = "pip install 'pytest-agentteams[dsh]'"
        raise InputError(f"the real DSH runtime is missing ({error}); run: {remedy}") from None


def release() -> str:
    return version("deepseek-harness-runtime-bin")


class Process:
    """JSON-RPC over its standard streams. Another thread passes each message to `receive`."""

    def __init__(
        self,
        home: Path,
        patches: Sequence[Path],
        stderr: IO[bytes],
        receive: Callable[[Json], None],
    ) -> None:
        self._stderr = stderr
        environment = {
            "HOME": str(home),
            "TMPDIR": str(home),
            "DSH_HOME": str(home / ".dsh"),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "dummy",
        }
        options = (word for patch in patches for word in ("--patch", patch))
        self._child = Popen(
            [program(), "--profile", "sdk", *options],
            stdin=PIPE,
            stdout=PIPE,
            stderr=stderr,
            cwd=home,
            env=environment,
            start_new_session=True,  # Ctrl-C is for us; it exits when its input closes
        )
        assert self._child.stdin
        self._stdin = self._child.stdin
        self._reader = Thread(target=self._read, args=[receive], daemon=True)
        self._reader.start()

    def send(self, method: str, params: Json, **more: Any) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        with suppress(BrokenPipeError):  # the reader reports the exit
            self._stdin.write(json.dumps(message).encode() + b"\n")
            self._stdin.flush()

    def failure(self, what: str) -> InputError:
        """An error that quotes the runtime's complaints, without their stack frames."""
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").splitlines()
        said = [printable(line, 300) for line in lines if not line.lstrip().startswith("at ")]
        quoted = [*filter(None, said)][:_STDERR_LINES]
        return InputError("\n  ".join([f"the real DSH runtime {what}", *quoted]))

    def finish(self) -> None:
        """Give it time to write out its logs and exit."""
        self.send("shutdown", {}, id="shutdown")
        self._reader.join(_SHUTDOWN_TIME)

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
        with suppress(BrokenPipeError):
            self._stdin.close()

    def _read(self, receive: Callable[[Json], None]) -> None:
        assert self._child.stdout
        with self._child.stdout as lines:
            for line in lines:
                if message := json_object(line):
                    receive(message)
        receive({"method": EXITED})
