import re

import pytest
from page_support import CHROMIUM, chromium, large_team, of_events, of_run

from pytest_agentteams import run_scenario
from pytest_agentteams.core import events as ev
from pytest_agentteams.omissions import Omission, Weight
from pytest_agentteams.report.html import Costs, render_page
from pytest_agentteams.rules.base import CitedLine, Finding, Severity
from pytest_agentteams.rules.protocol.notes import Followed

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")

ROW = "#lanes [aria-selected=true]"


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page of timelines. The test fails if that logs an error or asks for anything."""
    path, problems, requests = tmp_path / "my report.html", [], []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: requests.append(request.url),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)

    def show(*timelines, left_out=(), address="", width=1400, scheme="light"):
        path.write_text(render_page(timelines, left_out), encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme)
        tab.goto("about:blank")
        tab.goto(path.as_uri() + address)
        return tab

    yield show
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert problems == []
    assert set(requests) == {path.as_uri()}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def task(id, status=ev.Status.PENDING, *blockers):
    return ev.TaskChanged("lead", None, ev.Task(id, f"Job {id}", status, None, blockers))


def chatter(steps):
    return [ev.Said("lead", "Hm.") for _ in range(steps)]


def error(rule, step, *causes):
    return Finding(rule, Severity.ERROR, "lead", step, "went wrong", causes)


def expect_step(page, step):
    expect(page.locator(f"{ROW} .number")).to_have_text(str(step))


def test_a_tests_reason_and_the_omissions_are_shown_as_text(show):
    test = {"test": "test_a.py::test_a", "outcome": "failed", "reason": "assert <b>1</b> == 2"}
    omission = Omission("skill", "<img src=x> played in no run", Weight.ERROR)
    page = show(of_events([]) | {"test": test}, left_out=[omission])
    expect(page.locator("#test")).to_contain_text("assert <b>1</b> == 2")
    expect(page.get_by_text("<img src=x> played in no run")).to_be_visible()


def test_reviews_and_endings_are_told(show):
    events = [ev.Reviewed("lead", "t1", False), ev.UserDecided("user", True), ev.GaveUp("lead")]
    page = show(of_events(events))
    for words in ("rejects t1", "says yes", "gives up"):
        expect(page.locator("#lanes")).to_contain_text(words)


def test_a_run_opens_at_its_error_with_cause_fix_and_unread_mail(show):
    run = run_scenario("lost-wake")
    (finding,) = run.found("undelivered-message")
    page = show(of_run(run))
    expect(page.locator(ROW)).to_contain_text("undelivered-message")
    expect(page.locator("#step")).to_contain_text(finding.fix)
    expect(page.locator("#lanes .mail.unread")).to_have_count(1)
    step, note = finding.causes[0]
    page.locator("#step").get_by_role("button", name=f"step {step}").press("Enter")
    expect(page.locator(ROW)).to_contain_text(note)
    expect(page.locator("#step")).to_be_focused()


def test_keys_move_through_steps_and_findings(show):
    findings = [
        Finding(f"rule-{n}", Severity.ERROR, "lead", step, "") for n, step in enumerate((2, 2, 70))
    ]
    page = show(of_events([ev.Said("lead", "Hm.") for _ in range(90)], findings))
    moves = [("n", 2), ("n", 70), ("ArrowDown", 71), ("p", 70), ("k", 69), ("End", 90), ("j", 90)]
    for key, step in [*moves, ("Home", 1), ("PageDown", 16), ("p", 2)]:
        press(page, key)
        expect(page.locator(f"{ROW} .number")).to_have_text(str(step))
        expect(page.locator(ROW)).to_be_in_viewport()
    expect(page.locator("#findings [aria-selected=true]")).to_contain_text("rule-1")
    press(page, "?")
    expect(page.locator("#keys")).to_be_visible()


def test_the_board_follows_the_selected_step(show):
    page = show(of_events([task("a"), task("b", "pending", "a"), task("a", "awaiting_review")]))
    statuses = page.locator(".task .status")
    expect(statuses).to_have_text(["awaiting review", "pending"])
    press(page, "Home")
    expect(statuses).to_have_text(["pending"])
    press(page, "j")
    expect(page.locator("#graph .edge.open")).not_to_have_attribute("d", "")
    first, second = (card.bounding_box() for card in page.locator("#graph .task").all())
    assert first["x"] + first["width"] < second["x"]
    page.locator("#board").press("Home")
    expect(page.locator("#task")).to_contain_text("a: Job a")
    press(page, "Enter")
    expect(page.locator(f"{ROW} .number")).to_have_text("1")


def test_cycles_and_missing_blockers_are_drawn(show):
    pending = ev.Status.PENDING
    page = show(of_events([task("a", pending, "b"), task("b", pending, "a", "b", "gone")]))
    expect(page.locator(".task .status")).to_have_text(["pending, blocked"] * 2)


def test_failing_runs_come_first_and_can_be_filtered(show):
    verdicts = {250: "fail", 120: "inconclusive"}
    runs = [
        of_events([ev.Said("lead", "Hm.")], name=f"run-{n}", verdict=verdicts.get(n, "pass"))
        for n in range(300)
    ]
    page = show(*runs)
    expect(page.locator("h1")).to_have_text("run-250")
    press(page, "]")
    expect(page.locator("h1")).to_have_text("run-120")
    press(page, "/")
    page.keyboard.type("pass run-299")
    press(page, "Enter")
    expect(page.locator("#run-list li")).to_have_count(1)
    expect(page.locator("h1")).to_have_text("run-299")


def test_the_address_names_the_run_and_the_step(show):
    runs = [of_run(run_scenario(name)) for name in ("lost-wake", "clean-run")]
    page = show(*runs, address="#run=2&step=9")
    expect(page.locator("h1")).to_have_text("clean-run")
    press(page, "j")
    page.wait_for_url(re.compile("step=10"))


def test_back_and_forward_follow_jumps_and_not_single_steps(show):
    first = of_events(chatter(90), [error("early", 10), error("late", 70, (40, "why"))], name="a")
    page = show(first, of_events(chatter(5), name="b"))
    press(page, "j", "j", "n")
    page.get_by_role("button", name="step 40").click()
    press(page, "]")
    for name, step, rule in [("a", 40, "late"), ("a", 70, "late"), ("a", 12, "early")]:
        page.go_back()
        expect(page.locator("h1")).to_have_text(name)
        expect_step(page, step)
        expect(page.locator("#findings [aria-selected=true]")).to_contain_text(rule)
    page.evaluate("history.go(3)")
    expect(page.locator("h1")).to_have_text("b")
    expect(page.locator("#stale")).to_be_hidden()


def test_a_link_keeps_its_finding_or_says_that_it_is_stale(show):
    def run(*findings, steps=20, name="a"):
        return of_events(chatter(steps), findings, name=name)

    chosen = "#findings [aria-selected=true]"
    page = show(run(error("one", 5), error("two", 5)))
    press(page, "n")
    link = page.evaluate("location.hash")

    show(run(name="new"), run(error("one", 5), error("two", 5)), address=link)
    expect(page.locator(chosen)).to_contain_text("two")
    expect(page.locator("#stale")).to_be_hidden()

    show(run(error("one", 5)), run(error("one", 5), error("two", 25), steps=30), address=link)
    expect(page.locator(chosen)).to_contain_text("two")
    expect_step(page, 25)
    expect(page.locator("#stale")).to_contain_text("still has this finding")

    show(run(error("one", 5)), address=link)
    expect(page.locator("#stale")).to_contain_text("its two finding is not in this run")
    show(run(error("two", 5), name="other"), address=link)
    expect(page.locator("#stale")).to_contain_text("its run is not in this report")
    press(page, "j")
    expect(page.locator("#stale")).to_be_hidden()


def test_a_task_is_found_stays_selected_and_links_to_its_changes(show):
    events = [task(f"t{number}") for number in range(1, 60)]
    before = events[4].task
    events += [ev.TaskChanged("ada", before, before._replace(owner="ada")), task("last")]
    page = show(of_events(events))
    press(page, "f")
    page.keyboard.type("t5")
    expect(page.locator("#task-matches")).to_have_text("1 of 11")
    expect(page.locator("#selected-task")).to_be_in_viewport()
    changes = ["step 5 lead: created", "step 60 ada: owned by ada"]
    expect(page.locator("#task li")).to_have_text(changes)
    page.get_by_role("button", name="step 5", exact=True).click()
    expect_step(page, 5)
    press(page, "k")
    expect(page.locator("#task")).to_contain_text("t5: Job t5")
    expect(page.locator("#task")).to_contain_text("does not exist yet")
    press(page, "j", "j")
    expect(page.locator("#selected-task")).to_contain_text("Job t5")
    small = page.locator("#board").bounding_box()
    press(page, "b")
    large = page.locator("#board").bounding_box()
    assert large["width"] > 1.5 * small["width"]
    assert large["height"] > 1.5 * small["height"]
    press(page, "b")
    expect(page.locator(ROW)).to_be_in_viewport()


@pytest.mark.parametrize("width", [800, 1000, 1400])
def test_a_clicked_finding_comes_into_view(show, width):
    findings = [error(f"rule-{n}", 10 if n < 2 else 150) for n in range(12)]
    run = of_events(chatter(200), findings, notes=["A note."] * 3)
    page = show(*[run] * 8, width=width)
    page.locator("#finding-11").click()
    expect(page.locator(ROW)).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".finding", has_text="rule-11")).to_be_in_viewport(ratio=0.9)


def test_runs_of_one_name_are_told_apart_and_traced(show):
    runs = [
        of_events([], title="A title", file=file, replay=f"pytest {file}")
        for file in ("x/a", "y/a")
    ]
    page = show(*runs, runs[1])
    expect(page.locator("#run-list li")).to_contain_text(["x/a", "y/a", "y/a · run 2"])
    press(page, "]")
    expect(page.locator("#title")).to_have_text("A title")
    expect(page.locator("#origin dd")).to_have_text(["y/a", "pytest y/a"])


def test_faults_costs_and_the_legend(show):
    call = ev.Called("lead", "read", {}, ev.Intent.READ)
    events = [ev.TurnStarted("lead"), ev.FaultInjected("ada", "slow-member"), call]
    events += [ev.Setback("lead", "review", is_lasting=True), task("a"), task("b", "pending", "a")]
    finding = error("polling", 3, (1, "why"))
    replies = [(0, "lead", 1500), (3, "lead", 2000), (4, "nobody", 9)]
    costs = Costs("Finished", ["lead  3,500"], replies, {finding: 2000})
    page = show(of_events(events, [finding], costs=costs))
    injected = ["injected", "injected: setback in review"]
    expect(page.locator("#lanes .pill.fault")).to_have_text(injected)
    expect(page.locator("#lanes .diamond")).to_have_count(2)
    expect(page.locator("header #bill")).to_contain_text("Finished")
    expect(page.locator("#findings")).to_contain_text("2K tokens")
    expect(page.locator("#lanes .tokens")).to_have_text(["1.5K", "2K"])
    expect(page.locator(f"{ROW} .time")).to_have_text("0:03")
    expect(page.locator(".total")).to_have_text("0:02 3.5K")
    press(page, "k")
    expect(page.locator("#step .fault")).to_contain_text("five minutes")

    def marks(selector):
        return set(page.locator(selector).evaluate_all("all => all.map(mark => mark.classList[0])"))

    press(page, "End", "l")
    expect(page.locator("#legend")).to_be_visible()
    drawn = marks("#lanes svg *, #lanes .pill, #graph svg *, #graph > div")
    assert len(drawn) > 8
    assert drawn <= marks("#legend dt *")


def test_a_protocols_steps_and_findings_quote_the_skill(show, tmp_path):
    skill = tmp_path / "SKILL.md"
    skill.write_text("# Lead\nTell <b>ada</b>.\nNever used.\n")
    events = [Followed("lead", "start", CitedLine(skill, 2)), *chatter(1), ev.TurnEnded("lead")]
    place = CitedLine(skill, 3)
    unused = Finding("never-fires", Severity.ERROR, "lead", 0, "", place=place, details=("Why.",))
    page = show(of_events([*events, *chatter(1)], [unused]))
    expect(page.locator("#step")).to_contain_text("SKILL.md:3Never used.Why.")
    expect(page.locator("#lanes .ring")).to_have_count(0)
    expect(page.locator("#lanes .line")).to_have_text(["line 2"] * 2)
    press(page, "Home")
    expect(page.locator("#step")).to_contain_text("SKILL.md:2Tell <b>ada</b>.")
    press(page, "p")
    expect(page.locator("#step")).to_contain_text("never-fires")


def test_text_stays_text(show):
    text = "</script><!--<img src=x>{{7*7}}[red]\x1b[2J\u202e\ud800"
    shown = r"</script><!--<img src=x>{{7*7}}[red]\x1b[2J\u202e\ud800"
    events = [
        ev.TaskChanged(text, None, ev.Task(text, text, text, text, (text,), (text,))),
        ev.Called(text, text, {text: text}, ev.Intent.SEND, text, text),
        ev.MailSent(text, ev.Mail(ev.MailKind.MESSAGE, text, "__proto__", text)),
    ]
    finding = Finding(text, Severity.ERROR, text, 3, text, ((2, text),), text)
    about = dict.fromkeys(["title", "part", "file", "replay"], text)
    about["costs"] = Costs(text, [text], [], {})
    run = of_events(
        events, [finding], name=text, verdict=text, notes=[text], sources={3: text}, **about
    )
    page = show(run, run)
    page.locator("#graph .task").click()
    places = "h1 #notes #findings #run-list #lane-names .source .finding .letter #graph"
    places += " #title #origin #bill #task"
    for place in [*places.split(), ROW]:
        expect(page.locator(place)).to_contain_text(shown)
    expect(page.locator("img")).to_have_count(0)
    assert not {"\x1b", "\u202e"} & set(page.content())


def test_the_policy_forbids_the_network(show):
    policy = show().locator("meta[http-equiv]").get_attribute("content")
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy


def test_a_run_without_events_says_so(show):
    page = show(of_events([]))
    press(page, "j", "n", "End")
    expect(page.locator("#step")).to_contain_text("Nothing happened")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_until_it_is_switched(show, scheme):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    page = show(of_events([task("a")]), scheme=scheme)
    assert is_dark() == (scheme == "dark")
    press(page, "t")
    assert is_dark() != (scheme == "dark")


@pytest.mark.parametrize("width", [360, 1400])
def test_a_large_run_draws_only_what_is_in_view(show, width):
    page = show(of_events(*large_team(5000)), width=width)
    press(page, "End")
    expect(page.locator(f"{ROW} .number")).to_have_text("5000")
    expect(page.locator("#lane-names span")).to_have_count(17)
    assert 0 < page.locator("#graph .task").count() < 60
    assert page.locator("*").count() < 1000
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.locator("#lanes").evaluate("lanes => lanes.scrollTo(0, lanes.scrollHeight / 2)")
    expect(page.locator("#row-2505")).to_be_attached()
