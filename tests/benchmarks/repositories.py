"""The CPU time of `agentteams check` on whole repositories, here and in another version.

    python tests/benchmarks/repositories.py CHECKOUT_OR_REVISION REPOSITORY_OR_ARCHIVE... [--runs N]

The two take turns on each repository, in new processes, and the quickest run of each counts.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from cold_check import ROOT, checkout, cpu_time


def unpacked(given, folder):
    if given.is_dir():
        return given.resolve()
    folder.mkdir()
    subprocess.run(["tar", "-xf", given.resolve(), "--strip-components=1"], cwd=folder, check=True)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", help="another checkout, or a Git revision")
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trees = ROOT.resolve(), checkout(args.other, scratch)
        for number, given in enumerate(args.repositories):
            place = unpacked(given, scratch / str(number))
            runs = [
                [cpu_time(tree, place, scratch, "Checked ") for tree in trees]
                for _ in range(args.runs + (number == 0))  # the very first compiles
            ]
            here, other = map(min, zip(*runs, strict=True))
            rows.append((here, other))
            print(f"{here:.2f} s against {other:.2f} s: {given.name}")
    here, other = map(sum, zip(*rows, strict=True))
    print(f"here {here:.1f} s, {args.other} {other:.1f} s: {other / here:.2f} times as quick")


if __name__ == "__main__":
    main()
