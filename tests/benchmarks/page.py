"""What the HTML report costs to write, open and move through. Needs chromium on PATH."""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "report"))

from page_support import chromium, large_team, of_events

from pytest_agentteams.report.html import render_page

MOVES = 100
FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def measure(browser, path, size):
    """Seconds of CPU time, to write the page, to open it, and for one move."""
    events, findings = large_team(size)
    start = time.process_time()
    path.write_text(render_page([of_events(events, findings)]), encoding="utf-8")
    writing = time.process_time() - start

    page = browser.new_page(viewport={"width": 1440, "height": 900})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        page.evaluate(FRAME)
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.goto(path.as_uri())
    opening = busy()
    page.keyboard.press("End")
    start = busy()
    for _ in range(MOVES):
        page.keyboard.press("PageUp")
        page.evaluate(FRAME)
    return writing, opening, (busy() - start) / MOVES


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for size, allowance in ((5_000, 1), (50_000, 10)):
            path = Path(folder, f"{size}.html")
            writing, opening, moving = measure(browser, path, size)
            run = f"{size:,} events, 256 tasks, 16 members"
            print(f"{run}: {path.stat().st_size / 1e6:.1f} MB (target: under {2 * allowance} MB)")
            print(f"{run}: written in {writing:.2f} s (target: under {allowance} s)")
            print(f"{run}: opens in {opening:.2f} s (target: under 1 s)")
            print(f"{run}: {moving * 1000:.0f} ms a move (target: under 50 ms)")


if __name__ == "__main__":
    main()
