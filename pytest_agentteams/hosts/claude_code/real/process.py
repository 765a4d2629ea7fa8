"""The program's process, on a terminal of its own, since it has no teammates without one."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, SubprocessError, check_output
from tempfile import TemporaryDirectory
from threading import Thread

from ....errors import InputError
from ....text import printable

_KEEPER = Path(__file__).with_name("keeper.py")
_SIZE = (50, 150)  # rows and columns
_KEPT = 16_000  # bytes of output
_QUOTED_LINES = 15
_NEXT_LINE = re.compile(r"\x1b\[[\d;]*[ABEFH]|[\r\n]")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(?.)")
_RELEASE = re.compile(r"(\S+) \(Claude Code\)")


@cache
def release_of(program: Path) -> str:
    with TemporaryDirectory(prefix="agentteams-") as home:
        environment = {"HOME": home, "PATH": os.defpath}
        try:
            said = check_output(
                [program, "--version"],
                stdin=DEVNULL,
                stderr=DEVNULL,
                cwd=home,
                env=environment,
                timeout=60,
            )
        except (OSError, SubprocessError) as error:
            raise InputError(f"cannot run it as Claude Code: {error}", program) from None
    match = _RELEASE.match(said.decode(errors="replace"))
    if match is None:
        raise InputError("its --version does not say that it is Claude Code", program)
    return match[1]


class Process:
    """The running program. When it is closed or exits, `folder` is removed."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], cwd: Path, folder: Path
    ) -> None:
        import termios  # which Windows lacks, and there this module is only imported

        self._output = b""
        self._terminal, far_end = os.openpty()
        termios.tcsetwinsize(far_end, _SIZE)
        self._keeper = Popen(
            [sys.executable, "-I", "-S", _KEEPER, folder, str(far_end), *command],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=far_end,
            pass_fds=[far_end],
            cwd=cwd,
            env=environment,
            start_new_session=True,  # Ctrl-C is for us
        )
        os.close(far_end)
        self._reader = Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def has_exited(self) -> bool:
        return not self._reader.is_alive()

    def press(self, keys: str) -> None:
        with suppress(OSError):  # it has exited, which the next wait reports
            os.write(self._terminal, keys.encode(errors="replace"))

    def screen(self) -> list[str]:
        """The last lines that it drew, as plain text."""
        drawn = _NEXT_LINE.split(self._output.decode(errors="replace"))
        lines = [" ".join(_ESCAPE.sub(" ", line).split()) for line in drawn]
        worded = [line for line in lines if re.search(r"[^\W\d]{2}", line)]
        latest = list(dict.fromkeys(reversed(worded)))[:_QUOTED_LINES]
        return [printable(line, 200) for line in reversed(latest)]

    def close(self) -> None:
        self._keeper.communicate()
        self._reader.join()
        os.close(self._terminal)

    def _read(self) -> None:
        with suppress(OSError):  # which is how a terminal says that its other end has closed
            while output := os.read(self._terminal, _KEPT):
                self._output = (self._output + output)[-_KEPT:]
