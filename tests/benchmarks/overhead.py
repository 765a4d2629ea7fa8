"""What the plugin costs those who do not use it, and how quickly the command starts."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import quantiles

from common import cold, show

PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider")
DISABLED = ("-p", "no:agentteams")
PAIRS = 60


def instructions(folder, *options):
    """Unlike time, this is the same in every run."""
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]
    command = [*counter, sys.executable, *PYTEST, *options]
    env = os.environ | {"PYTHONHASHSEED": "0"}
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    return int(Path(folder, "counts").read_text().split()[-1])


def main():
    with tempfile.TemporaryDirectory() as folder:
        workflows = Path(folder, ".github/workflows")  # the plugin looks into hidden folders
        workflows.mkdir(parents=True)
        for number in range(20):
            (workflows / f"{number}.yml").touch()
        for tests in (1, 2000):
            source = (
                f"import pytest\n@pytest.mark.parametrize('n', range({tests}))\ndef test(n): pass"
            )
            Path(folder, "test_other.py").write_text(source)
            # Each pair is run back to back, since the difference is less than the machine's drift.
            pairs = (
                [cold(*PYTEST, *off, cwd=folder, rounds=1)[1] for off in ((), DISABLED)]
                for _ in range(PAIRS)
            )
            low, middle, high = quantiles([on / off - 1 for on, off in pairs])
            what = f"an unrelated run of {tests:,} tests (quartiles {low:+.1%} and {high:+.1%})"
            show(what, f"{middle:+.1%}", "under 3%")
            if shutil.which("valgrind"):
                more = instructions(folder) / instructions(folder, *DISABLED) - 1
                show("  in machine instructions", f"{more:+.1%}", "under 3%")
    show(
        "agentteams --help",
        f"{cold('-m', 'pytest_agentteams', '--help')[0] * 1000:.0f} ms",
        "under 150",
    )


if __name__ == "__main__":
    main()
