"""Plays a series of trials: from its cassette, or live in order to record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..explore.schedule import Runner, without_jobs
from ..explore.tokens import Token
from ..hosts.profile import Profile
from ..protocols.loader import ProtocolScenario
from ..protocols.model import is_one_of
from ..scenario.loader import Scenario
from ..scenario.usercode import SimulatedTime
from ..skills.files.repository import MAIN
from ..text import count
from ..wire.skill import SkillFolder
from .cassette import Cassette, MisfitError, Recording, StaleError
from .evidence import ModelRun, Series, Trial
from .live import live
from .options import PLAY, CutOffError, ProviderError, TrialOptions
from .prepared import PreparedScenario, prepare
from .replies import Replies
from .skill import read_skill
from .trial import play_trial


def run_trials(
    scenario: Scenario,
    profile: Profile,
    options: TrialOptions,
    cassette: Path,
    *,
    record: bool = False,
    announce: Callable[[str], None] = lambda cost: None,
) -> ModelRun:
    """Only `record` lets the model be called, and then only for trials that the cassette lacks.

    `announce` is first told what those may cost.
    """
    if options.baseline and not options.skill:
        raise InputError("a baseline needs a skill to be compared with")
    setting = Setting(scenario, profile, options)
    skills = setting.read_skills()
    versions = {cassette: setting.prepare(skills)}
    if options.baseline:  # some hosts name a skill by its folder, and only the text should differ
        old = read_skill(options.baseline)
        old = replace(old, folder=skills[0].folder, plugin=old.plugin or skills[0].plugin)
        versions[cassette.with_suffix(".baseline.json")] = setting.prepare([old, *skills[1:]])

    may_record = record and options.provider != PLAY
    runners = [_SeriesRunner(setting, ready, path, may_record) for path, ready in versions.items()]
    missing = sum(runner.replay() for runner in runners)
    if missing:
        announce(f"recording {cost_of(missing, options)}")
    series = [runner.complete() for runner in runners]
    baseline = series[1] if options.baseline else None
    return ModelRun(options.model, " and ".join(options.role), series[0], baseline)


def cost_of(trials: int, options: TrialOptions) -> str:
    most = f"at most {trials * options.max_tokens:,} tokens, and one more call in each trial"
    return f"{count(trials, 'trial')} with {options.model}: {most}"


@dataclass(frozen=True)
class Setting:
    """What all the trials of a test share: the scenario, and how its mishaps are chosen."""

    scenario: Scenario
    profile: Profile
    options: TrialOptions

    def read_skills(self) -> list[SkillFolder]:
        paths = self.options.skill
        if not paths and isinstance(self.scenario, ProtocolScenario):
            paths = _cited_skills(self.scenario, self.options.role)
        return [read_skill(path) for path in paths]

    def prepare(self, skills: list[SkillFolder]) -> PreparedScenario:
        scenario, token = self.scenario, self._token
        if token and token.dropped:  # the failure was shrunk to fewer jobs
            scenario = without_jobs(scenario, token.dropped)
        return prepare(scenario, self.profile, self.options.role, skills)

    def new_recording(self, index: int) -> Recording:
        """A token's moves are stored, since the token itself may not outlive an upgrade."""
        if self._token is None:
            return Recording(seed=(self.options.seed or 0) + index)
        with SimulatedTime() as time:
            schedule = self._token.replay(Runner(self.scenario, self.profile, time))
        return Recording(follows=schedule.taken)

    def has_other_seed(self, recording: Recording, index: int) -> bool:
        seed = None if self._token else self.options.seed
        return seed is not None and recording.seed != seed + index

    @property
    def _token(self) -> Token | None:
        return Token.parse(self.options.replay) if self.options.replay else None


def _cited_skills(scenario: ProtocolScenario, roles: Sequence[str]) -> tuple[Path, ...]:
    """First each role's own, which is the one that its rules quote most, and then the others."""
    skills = [file for file in scenario.cited.files if file.name == MAIN]
    own = []
    for role in roles:
        rules = [rule for rule in scenario.cited.written if is_one_of(role, rule.role)]
        quoted = [rule.place.path for rule in rules if rule.place and rule.place.path in skills]
        if not quoted:
            advice = "name the skill that it is to follow"
            raise InputError(f"the rules of {role} quote no {MAIN}; {advice}")
        own.append(max(quoted, key=quoted.count))
    return tuple(file.parent for file in [*own, *(file for file in skills if file not in own)])


class _SeriesRunner:
    """Plays the trials of one version of a skill."""

    def __init__(
        self, setting: Setting, prepared: PreparedScenario, path: Path, may_record: bool
    ) -> None:
        self._setting = setting
        self._options = setting.options
        self._prepared = prepared
        self._cassette = Cassette(path, setting.options, prepared)
        self._may_record = may_record
        self._trials: dict[int, Trial] = {}

    def replay(self) -> int:
        """Play what the cassette has, and say how many trials are left to record."""
        for index in range(self._options.trials):
            try:
                self._trials[index] = self._replay(index)
            except StaleError:
                if not self._may_record:
                    raise
        return self._options.trials - len(self._trials)

    def complete(self) -> Series:
        """Record the rest, unless the provider fails."""
        options = self._options
        for index in range(options.trials):
            if index not in self._trials and not self._record(index):
                break
        trials = [self._trials[index] for index in sorted(self._trials)]
        return Series(self._prepared.skill, trials, options.trials, options.threshold or 1)

    def _replay(self, index: int) -> Trial:
        cassette = self._cassette
        recording = cassette.recording_of(index)
        if self._setting.has_other_seed(recording, index):
            raise cassette.stale(f"trial {index + 1} was recorded with another seed")
        replies = Replies(self._options, recording.replies)
        try:
            trial, halt = play_trial(self._prepared, recording, replies)
        except MisfitError as error:
            cause = "it was left unfinished, or a budget, a fake or the simulated host has changed"
            raise cassette.stale(f"in trial {index + 1}, {error}: {cause}") from None
        if self._may_record and isinstance(halt, CutOffError):  # format 1 kept such trials
            raise cassette.stale(str(halt))
        return trial

    def _record(self, index: int) -> bool:
        recording = self._setting.new_recording(index)
        has_python = any(part.model for part in self._prepared.scenario.parts.values())
        with live(self._options, is_clock_frozen=has_python) as model:
            replies = Replies(self._options, live=model)
            trial, halt = play_trial(self._prepared, recording, replies)
        self._trials[index] = replace(trial, is_live=True)
        if isinstance(halt, ProviderError):
            return False
        recording.replies = replies.exchanges
        self._cassette.save(index, recording)
        return True
