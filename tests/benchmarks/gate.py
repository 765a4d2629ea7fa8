"""The full gate, text and pins, on each example skill, from a cold start."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from common import cold, show

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"


def main():
    with TemporaryDirectory() as folder:
        protocols = shutil.ignore_patterns("*.protocol.yaml")
        measure(shutil.copytree(EXAMPLES, Path(folder, "examples"), ignore=protocols))


def measure(examples):
    for skill in sorted(examples.glob("*/*/SKILL.md")):
        wall, cpu = cold("-m", "pytest_agentteams", "check", "--strict", skill.parent, rounds=3)
        what = f"full pinned gate, {skill.parent.relative_to(examples)}"
        show(f"{what}: wall", f"{wall:.2f} s", "under 3 s")
        show(f"{what}: CPU", f"{cpu:.2f} s")


if __name__ == "__main__":
    main()
