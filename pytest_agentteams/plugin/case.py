"""The runs of one Python test: made from its markers, and judged when its body ends."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..api import Source, compose, merge
from ..errors import InputError
from ..files import start_of
from ..hosts import find_host
from ..hosts.profile import Profile
from ..omissions import Weight
from ..protocols.loader import ProtocolScenario
from ..scenario.loader import Scenario
from ..scenario.run import Run
from ..scenario.team import Team
from ..scenario.verdict import Verdict
from .context import as_test_failure, context_of
from .playing import failure_text, play_for, publish
from .records import leave_out_of_test, skip
from .runtimes import note_unobserved, on_runtime
from .skills import Skills, cited_skill_errors, skills_of
from .trials import wants_model

if TYPE_CHECKING:
    from ..audit import Audit

_TEST_KEYS = ("explore", "seed", "skill")


def _failure(message: str) -> BaseException:
    return pytest.fail.Exception(message, pytrace=False)


class Case:
    """What stands behind the fixtures `team`, `team_run` and `team_audit` in one test."""

    def __init__(self, item: pytest.Item, host: str | None) -> None:
        self._item = item
        self._context = context_of(item.config)
        marks = list(item.iter_markers("agentteams"))[::-1]  # so that the nearest wins
        self._keys: dict[str, Any] = reduce(merge, (mark.kwargs for mark in marks), {})
        if any(len(mark.args) > 1 for mark in marks):
            raise _failure("the agentteams marker takes one scenario, and then keywords")
        named = [mark.args[0] for mark in marks if mark.args]
        self._source: Source = self._keys.pop("scenario", named[-1] if named else None)
        if host:
            self._keys["host"] = host
        self._finding_marks = list(item.iter_markers("agentteams_finding"))
        self._expected = [rule for mark in self._finding_marks for rule in mark.args]
        self._skill_errors: list[str] = []
        self._names: list[str] = []
        self._runs: list[Run] = []
        self._teams: list[Team] = []
        self._audits: list[Audit] = []

    @as_test_failure()
    def run(self, scenario: Source = None, /, **changes: Any) -> Run:
        """Every host that the test or its own file names is played; the first run is returned."""
        keys, source = merge(self._keys, changes), scenario or self._source
        explore, seed = keys.pop("explore", None), keys.pop("seed", None)
        first = len(self._runs)
        own = self._own_skills(keys.pop("skill", None), keys.get("host"))
        made = self._compose(source, keys, own)
        hosts = self._hosts(made)
        is_first_only = made.is_from_library and "host" not in keys and not self._context.hosts
        skills = own or (None if wants_model(self._item) else skills_of(self._item.config))
        if isinstance(made, ProtocolScenario):
            if own:
                raise InputError("a protocol names its own skill, so it takes no `skill=`")
            skills = None
            self._skill_errors += cited_skill_errors(made, self._item.config)
        if skills:
            self._runs += self._play_skills(made, skills, explore, seed)
        if len(self._runs) > first:
            return self._runs[first]
        if own:
            labels = " or ".join(profile.label for profile in own.hosts)
            raise InputError(
                f"the skill has no part in {made.name}: it needs a plan that runs on {labels}, "
                "in which its role is not scripted to act otherwise"
            )
        if skills:
            skills.note_absence(self._item, made)
        for host in hosts[:1] if is_first_only else hosts:
            self._runs.append(play_for(self._item, made, host, explore, seed))
        return self._runs[first]

    def _play_skills(
        self, made: Scenario, skills: Skills, explore: int | None, seed: int | None
    ) -> Iterator[Run]:
        for host in filter(made.on_host, skills.hosts):
            if team := skills.team_for(made, host):
                yield skills.play(self._item, made, team, explore, seed)

    def _own_skills(
        self, given: str | Path | Iterable[str | Path] | None, host: object
    ) -> Skills | None:
        """Those that `skill=` names, from the test's folder or else from the project's."""
        if not given:
            return None
        item = self._item
        if wants_model(item):
            raise InputError("a real model takes its skill from the agentteams_model marker")
        here, root = item.path.parent, item.config.rootpath
        names = [given] if isinstance(given, str | Path) else given
        paths = (start_of(name, here, root) / name for name in names)
        named = [find_host(host)] if isinstance(host, str) else []
        skills = Skills(paths, item.config, self._context.hosts or named)
        for skill in skills.on_hosts:
            # The test chooses its own scenario, so those that `check` plays do not count here.
            self._skill_errors += skill.report(item, ignoring=["scenario-lost"])
        return skills

    @property
    def _scenario_keys(self) -> dict[str, Any]:
        return {key: value for key, value in self._keys.items() if key not in _TEST_KEYS}

    @as_test_failure()
    def new_team(self) -> Team:
        if self._keys.get("skill"):
            raise _failure("a team that is driven by hand takes no skill; use team_run")
        made = self._compose(self._source, self._scenario_keys, by_hand=True)
        profile = on_runtime(self._item, made, self._hosts(made)[0])
        note_unobserved(self._item, profile)
        self._teams.append(Team(made, profile))
        return self._teams[-1]

    @as_test_failure()
    def audit(
        self,
        *paths: str | Path,
        styles: str | Iterable[str] = (),
        rules: Mapping[str, str] = {},
        show_text: bool = False,
    ) -> "list[Audit]":
        from .audits import audit_for

        if not paths:
            raise InputError("team_audit needs the path of a log, or of a folder of logs")
        audits = audit_for(self._item, paths, styles, rules, show_text=show_text)
        self._audits += audits
        return audits

    def conclude(self) -> None:
        """Fail the test unless all its runs pass. A marker that nothing has used is run now."""
        if any(mark.kwargs or not mark.args for mark in self._finding_marks):
            raise _failure('agentteams_finding takes names of rules, as in ("team-stalled")')
        if not self._runs:
            self._check_not_explored()
        if self._audits:
            from .audits import complaints

            if problems := complaints(self._audits, self._expected):
                raise _failure("\n\n".join(problems))
        elif not self._runs and not self._teams:
            self._run_unasked()
        failed = (run for run in self._record() if run.verdict is not Verdict.PASS)
        stories = [failure_text(self._item, run) for run in failed]
        if problems := [*dict.fromkeys(self._skill_errors), *stories]:
            raise _failure("\n\n".join(problems))

    def _check_not_explored(self) -> None:
        """A test that makes the moves itself runs once, whatever `explore` asks for."""
        item = self._item
        is_on_wire = "fake_model" in getattr(item, "fixturenames", ())
        if not (is_on_wire or self._teams):
            return
        mover = "fake_model" if is_on_wire else "a team that is driven by hand"
        problem = f"`explore` has no effect on a test with {mover}, which runs once"
        if any("explore" in mark.kwargs for mark in item.own_markers if mark.name == "agentteams"):
            raise _failure(f"{problem}; only team_run and scenario files are explored")
        if "explore" in self._keys:  # from a class or a module, which has other tests too
            leave_out_of_test(item, "schedules", problem, Weight.WARNING)
        elif self._teams and item.config.option.agentteams_explore:
            leave_out_of_test(item, "schedules", problem, Weight.NOTE)

    @as_test_failure()
    def _run_unasked(self) -> None:
        """A marker may be for a module's other tests, but nothing passes by running nothing."""
        if self._source or self._keys.keys() & {"plan", "steps"}:
            self.run()
        elif self._expected:
            raise _failure("the test expects a finding, but ran no team")
        elif self._keys.get("skill"):
            raise _failure("the test names a skill, but ran no team")
        elif unused := {"team_run", "team_audit"} & set(getattr(self._item, "fixturenames", ())):
            raise _failure(f"the test takes {min(unused)}, but never calls it")
        else:
            self._compose(None, self._scenario_keys, by_hand=True)  # which refuses a misspelt key

    def abandon(self) -> None:
        """The test has failed by itself: show what the team did."""
        for run in self._record():
            self._item.add_report_section("call", "agentteams", failure_text(self._item, run))

    def _record(self) -> list[Run]:
        judged = (team.judge() for team in self._teams)
        runs = self._runs + [run for run in judged if run.steps or self._expected]
        publish(self._item, runs)
        return runs

    def _compose(
        self,
        source: Source,
        keys: Mapping[str, Any],
        skills: Skills | None = None,
        *,
        by_hand: bool = False,
    ) -> Scenario:
        item = self._item
        skills = skills or (None if by_hand else skills_of(item.config))
        usual = (skills or self._context).hosts
        if source is None and usual:
            keys = {"host": [host.label for host in usual], **keys}
        made = compose(
            source,
            keys,
            item.path,
            item.config.rootpath,
            self._context.settings_for(item.path),
            also_expect=self._expected,
            by_hand=by_hand,
        )
        # A replay token finds its run by name.
        name = made.name if source else item.name
        self._names.append(name)
        number = self._names.count(name)
        return replace(made, name=f"{name} ({number})" if number > 1 else name)

    def _hosts(self, scenario: Scenario) -> Sequence[Profile]:
        hosts = self._context.hosts_for(scenario)
        if not hosts:
            skip(self._item, "it is not for the host that --agentteams-host selects")
        return hosts
