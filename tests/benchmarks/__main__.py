"""`python tests/benchmarks [NAME...]` runs the benchmarks, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

NOT_ALONE = {"common", "against", "cold_check", "repositories"}  # three take another version
here = Path(__file__).resolve().parent
names = sorted({script.stem for script in here.glob("[a-z]*.py")} - NOT_ALONE)
if stray := set(sys.argv[1:]) - set(names):
    sys.exit(f"there is no benchmark {min(stray)}; choose from {', '.join(names)}")
env = os.environ | {"PYTHONPATH": str(here.parent / "support")}  # they share the tests' inputs
env.pop("PYTHONDONTWRITEBYTECODE", None)  # a cold start has its bytecode
for name in sys.argv[1:] or names:
    print(f"\n# {name}", flush=True)
    subprocess.run([sys.executable, here / f"{name}.py"], env=env, check=True)
