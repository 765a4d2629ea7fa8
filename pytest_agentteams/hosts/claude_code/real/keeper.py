"""A script that runs the program, and clears up after it even if the tests are killed.

    python keeper.py FOLDER TERMINAL PROGRAM ARGUMENT...

It waits until its input closes, which happens however its parent ends. Then it ends the program
and whatever that has started, and removes the folder. It imports nothing of ours, to start quickly.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from select import select

_SET_CHILD_SUBREAPER = 36  # of Linux's prctl


def keep(folder: str, terminal: int, command: list[str]) -> None:
    try:
        # Hooks run in sessions of their own. This makes them our children once they are orphans.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        program = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal)
        os.close(terminal)
        while program.poll() is None and not select([sys.stdin], [], [], 0.1)[0]:
            pass
    finally:
        while children := _children():
            for child in children:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        shutil.rmtree(folder, ignore_errors=True)


def _children() -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):  # it has just ended
            if b"\nPPid:\t%d\n" % os.getpid() in status.read_bytes():
                found.append(int(status.parent.name))
    return found


if __name__ == "__main__":
    keep(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
