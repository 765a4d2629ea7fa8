"""Trials whose "real" model is a script on a loopback server."""

from stand_in import KEY, PLAN, StandIn, write_skill

from pytest_agentteams.api import compose
from pytest_agentteams.models.options import TrialOptions
from pytest_agentteams.models.report import trials_record
from pytest_agentteams.models.series import run_trials
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.wire.endpoint import PROVIDERS, Endpoint
from pytest_agentteams.wire.loopback import serve


class Lab:
    def __init__(self, folder, monkeypatch, stack):
        self.folder = folder
        self.cassette = folder / "run.json"
        self.skill = write_skill(folder / "lead")
        self.provider = "openai"
        self.requests = []
        self.decide = StandIn()
        self.url = stack.enter_context(serve(Endpoint(self._decide)))
        for provider in PROVIDERS.values():
            monkeypatch.setenv(f"{provider.sdk.upper()}_API_KEY", KEY)

    def _decide(self, request):
        self.requests.append(request)
        return self.decide(request)

    def run(self, record=False, keys=None, scenario=None, **casting):
        keys = {"plan": PLAN, **(keys or {})}
        scenario = scenario or compose(None, keys, self.folder / "case", self.folder, Settings())
        url = self.url + PROVIDERS[self.provider].root
        given = {"model": f"{self.provider}:any", "skill": self.skill, "base_url": url, **casting}
        profile = scenario.hosts[0]
        return run_trials(scenario, profile, TrialOptions(**given), self.cassette, record=record)


def summary(run):
    return trials_record(run)["model"]
