"""Puts timelines, styles and scripts into one file."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from ...omissions import Omission
from .timeline import Timeline, digest

VERSION = 2
_STYLES = ("base.css", "drawings.css", "page.css")
# Joined into one module, in this order.
_SCRIPTS = (
    "dom.js",
    "lanes.js",
    "board.js",
    "step.js",
    "summary.js",
    "runs.js",
    "address.js",
    "main.js",
)


def render_page(timelines: Sequence[Timeline], left_out: Sequence[Omission] = ()) -> str:
    """The page for any number of results of `timeline_data`, and for what they left out."""
    jinja = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.filters["csp_hash"] = _csp_hash
    return jinja.get_template("page.html.j2").render(
        report={"version": VERSION, "runs": list(_with_keys(timelines))},
        left_out=left_out,
        style="\n".join(map(_asset, _STYLES)),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _with_keys(timelines: Sequence[Timeline]) -> Iterator[Timeline]:
    """Gives each run the name that links know it by, whatever other runs the report has."""
    seen: Counter[str] = Counter()
    for run in timelines:
        origin = run["test"]["test"] if "test" in run else run["file"]
        key = digest(run["name"], run["host"], origin)
        seen[key] += 1
        yield run | {"key": key, "occurrence": seen[key]}


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
