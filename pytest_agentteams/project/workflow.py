"""The GitHub workflow that `agentteams init --github` writes.

A pull request from a fork gets no variables and no secrets, so all that it needs is in the file.
"""

import json
import tomllib
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from ..files import MEGABYTE, read_text
from ..skills.files.repository import real, work_tree
from .settings import SETTINGS_FILE

_TEMPLATE = """\
name: {name}
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: {folder}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - id: install
        run: pip install "${{SOURCE:?set SOURCE in this workflow}}"{requirements}
        env:
          SOURCE: {source}  # of pytest-agentteams, as git+URL; it is not on an index
      - run: agentteams check --format github
      - run: pytest
        if: ${{{{ !cancelled() && steps.install.outcome == 'success' }}}}
"""
_TEST_EXTRAS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = ("requirements.txt", "requirements-test.txt", "requirements-dev.txt")


def workflow(folder: Path, source: str) -> tuple[Path, str]:
    """Its path and text. GitHub runs only the workflows at the top of a repository."""
    folder = real(folder)
    top = work_tree(folder) or folder
    below = folder.relative_to(top)
    name = "-".join(["skills", *below.parts])
    text = _TEMPLATE.format(
        name=_scalar(name),
        folder=_scalar(below.as_posix()),
        source=_scalar(source),
        requirements="".join(f" {argument}" for argument in _requirements(folder)),
    )
    return top / ".github/workflows" / f"{name}.yml", text


def installed_source() -> str:
    """The public URL that this package was installed from, or "" if there is none."""
    origin = json.loads(distribution("pytest-agentteams").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "https" or "vcs_info" not in origin:
        return ""
    address = url.netloc.rpartition("@")[2]  # without a password or token
    vcs = origin["vcs_info"]
    return f"{vcs['vcs']}+https://{address}{url.path}@{vcs['commit_id']}"


def _requirements(folder: Path) -> list[str]:
    """What pip needs to install for the project's own tests."""
    arguments = [f"-r {name}" for name in _REQUIREMENTS if (folder / name).is_file()]
    table = tomllib.loads(read_text(folder / SETTINGS_FILE, MEGABYTE))
    if "build-system" in table or "dependencies" in table.get("project", {}):
        extras = table.get("project", {}).get("optional-dependencies", {})
        wanted = ",".join(name for name in _TEST_EXTRAS if name in extras)
        arguments.append(f'-e ".[{wanted}]"' if wanted else "-e .")
    groups = table.get("dependency-groups", {})
    return arguments + [f"--group {name}" for name in _TEST_EXTRAS if name in groups]


def _scalar(text: str) -> str:
    """A YAML string in which GitHub finds no expression."""
    return json.dumps(text.replace("${{", "${{ '${{' }}"), ensure_ascii=False)
