"""A script that the program runs in place of every shell command, which it is given as an argument.

    python hook_runner.py URL COMMAND

Our server says whether to run the command or what to answer for it, and is told the outcome. If
the server cannot be reached, nothing is run. It imports nothing of ours, to start quickly.
"""

import json
import os
import subprocess
import sys
from typing import Any
from urllib.request import urlopen


def run(url: str, command: str) -> int:
    stdin = sys.stdin.buffer.read()
    hook = {
        "id": os.getpid(),
        "command": command,
        "plugin": os.environ.get("CLAUDE_PLUGIN_ROOT", ""),
        "stdin": stdin.decode(errors="replace"),
    }
    answer = _post(url, hook)
    if answer is None:
        done = subprocess.run(["/bin/sh", "-c", command], input=stdin, capture_output=True)
        answer = {
            "exit": done.returncode % 256,
            "stdout": done.stdout.decode(errors="replace"),
            "stderr": done.stderr.decode(errors="replace"),
        }
    _post(url, hook | {"answer": answer})
    sys.stdout.write(answer["stdout"])
    sys.stderr.write(answer["stderr"])
    return int(answer["exit"])


def _post(url: str, message: dict[str, Any]) -> Any:
    with urlopen(url, json.dumps(message).encode()) as response:
        return json.load(response)


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))
