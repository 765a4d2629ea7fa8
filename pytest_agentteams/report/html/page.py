"""Puts timelines, styles and scripts into one file."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ...omissions import Omission
from .timeline import Timeline

VERSION = 1
_STYLES = ("base.css", "page.css", "drawings.css")
# Joined into one module, in this order.
_SCRIPTS = ("dom.js", "lanes.js", "board.js", "panels.js", "runs.js", "main.js")


def render_page(timelines: Sequence[Timeline], left_out: Sequence[Omission] = ()) -> str:
    """The page for any number of results of `timeline_data`, and for what they left out."""
    jinja = Environment(autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True)
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.filters["csp_hash"] = _csp_hash
    return jinja.from_string(_asset("page.html.j2")).render(
        report={"version": VERSION, "runs": list(timelines)},
        left_out=left_out,
        style="\n".join(map(_asset, _STYLES)),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
