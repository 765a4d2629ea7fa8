"""One self-contained page that shows runs as timelines."""

from .page import render_page
from .timeline import Costs, Timeline, timeline_data

__all__ = ["Costs", "Timeline", "render_page", "timeline_data"]
