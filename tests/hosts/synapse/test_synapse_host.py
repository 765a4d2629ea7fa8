import pytest

from pytest_agentteams import Call, new_team, run_scenario

JOB = "oracle:billing:owner"
HOUR = 3600


class Story:
    def __init__(self, **keys):
        self.team = new_team(host="synapse", **keys)

    def call(self, tool, **args):
        return self.team.call("lead", tool, args)

    def claim(self, tool="synapse_claim_and_brief", **args):
        return self.call(tool, **{"agent": "oracle", "task": "Find it.", "job": JOB, **args})

    def launch(self, prompt="Find it.", doer="oracle"):
        call = self.call("subagent", prompt=prompt, run_in_background=False)
        self.team.say(doer, "Found.")
        return call

    def prove(self, tool, lease, **args):
        proof = {key: lease[key] for key in ("job", "owner", "token")}
        return self.call(f"synapse_spawn_{tool}", **proof | args).result

    def state(self):
        return self.call("synapse_spawn_status", job=JOB).result["state"]

    def findings(self):
        while self.team.running:
            self.team.say(self.team.running[-1], "Done.")
        return {finding.rule for finding in self.team.judge().findings}


@pytest.fixture
def story():
    return Story()


def test_the_three_calls_are_clean_under_the_names_that_models_see(story):
    lease = story.claim("mcp__synapse__synapse_claim_and_brief", agent="agent-oracle").result
    assert story.team.running == ["lead"]
    assert story.launch(f"{lease['briefing']}\n---\nFind it.").result == "Found."
    assert story.prove("release", lease, spawnId=lease["spawnId"], summary="Found.") == {
        "released": True,
        "job": JOB,
        "spawnId": "spawn-1",
        "episodeClosed": True,
    }
    assert story.state() == "done"
    assert story.findings() == set()


def test_steps_can_leave_the_doer_out(story):
    lease = story.claim().result
    launch = story.call("subagent", prompt="Anything.", run_in_background=False)
    assert story.prove("release", lease)["released"]
    assert launch.ok
    assert story.findings() == set()


def test_a_lease_is_not_reentrant_even_by_force(story):
    owner = story.claim().result["owner"]
    held = {"refused": "held", "reason": "held", "holder": owner, "job": JOB}
    assert story.claim(force=True).result == story.claim("synapse_spawn").result == held
    assert story.claim(job="other", ttlMs=-1).result["reason"] == "bad-ttl"
    assert story.claim(job="other").result["token"] == 2


def test_renewal_is_expired_and_then_lost(story):
    lease = story.claim().result
    story.team.wait(HOUR - 1)
    assert story.prove("renew", lease) == {"ok": True}
    story.team.wait(HOUR)
    assert story.prove("renew", lease) == {"ok": False, "reason": "expired"}
    assert story.state() == "orphaned"
    assert story.claim().result["owner"] != lease["owner"]
    assert story.prove("renew", lease) == {"ok": False, "reason": "lost"}


def test_polls_keep_an_unlaunched_job_alive(story):
    story.claim()
    for _ in range(3):
        story.team.wait(HOUR - 1)
        assert story.state() == "alive"
    assert {"polling-unlaunched", "claim-not-launched"} <= story.findings()


def test_a_release_without_its_spawn_orphans_it_and_is_the_next_prior_run(story):
    lease = story.claim().result
    assert "note" in story.prove("release", lease, outcome="failed", refs=["a"])
    assert story.state() == "orphaned"
    assert len(story.call("synapse_spawn_list").result["running"]) == 1
    prior = story.claim().result["priorRun"]
    assert (prior["outcome"], prior["refs"]) == ("failed", ["a"])


@pytest.mark.parametrize(
    "vault", [{"config": {"agents": ["oracle"]}}, {"files": {"agents/agent-oracle.md": ""}}]
)
def test_a_failed_claim_frees_the_job(vault):
    story = Story(**vault)
    assert story.claim(agent="sage").code == "render-failed"
    assert story.call("synapse_spawn_status", job=JOB).code == "unknown-spawn"
    story.team.fault("lead", "failed-spawn")
    assert story.claim("synapse_spawn").code == "launch-failed"
    assert story.claim().result["ok"]


def test_a_detached_doer_waits_hangs_and_ends():
    story = Story(config={"waits": {JOB: HOUR}})
    lease = story.claim("synapse_spawn").result
    story.team.wait(45 * 60 - 1)
    assert story.state() == "waiting"
    story.team.wait(1)
    assert story.state() == "hang-suspected"
    story.team.call("oracle", "glob", pattern="*")
    assert story.state() == "alive"
    story.team.say("oracle", "Found.")
    assert story.state() == "done"
    story.prove("release", lease)
    assert story.findings() == set()


def test_similar_tasks_are_refused_only_with_embeddings_and_without_force(story):
    similar = Story(config={"embeddings": True})
    for one in (story, similar):
        one.claim()
    assert story.claim(job="other").result["ok"]
    assert similar.claim(job="other").result["similarJob"] == JOB
    assert similar.claim(job="third", task="Write a poem.").result["ok"]
    assert similar.claim(job="other", force=True).result["ok"]


def test_near_misses_of_the_rules_are_clean(story):
    lease = story.claim().result
    story.state(), story.state(), story.claim()
    other = story.claim(job="oracle:tax:rate", task="Look up the rate.").result
    story.launch()
    story.call("job_output", job_id="bash-1")
    story.call("job_list")
    story.prove("release", lease)
    story.prove("release", other, outcome="abandoned")
    assert story.findings() == set()


def test_a_lease_held_elsewhere_is_no_fault():
    story = Story(config={"held": {JOB: 60}})
    assert story.claim().result["refused"] == "held"
    assert story.findings() == set()


def test_reporting_a_job_done_does_not_stand_in_for_a_launch(story):
    story.prove("release", story.claim().result, summary="Found.")
    assert story.findings() == {"claim-not-launched"}


def test_a_briefing_does_not_outlive_its_lease(story):
    lease = story.claim().result
    story.prove("release", lease, outcome="abandoned")
    story.launch(lease["briefing"])
    assert story.findings() == {"launch-without-claim"}


@pytest.mark.parametrize(
    ("job", "keys", "outcome"),
    [
        ({"fails": 2, "takes": 2 * HOUR, "scratch": ["tmp.txt"], "search": "x"}, {}, "delivered"),
        ({"fails": 3}, {}, "escalated"),
        ({"fails": 5}, {"answers": ["Go on."]}, "delivered"),
        ({"fails": 6}, {"answers": ["Go on."]}, "escalated"),
        ({}, {"config": {"held": {"ada:src:first": 4 * HOUR}}, "answers": ["Yes."]}, "delivered"),
        ({"question": "Which?"}, {}, "escalated"),
        ({"question": "Which?"}, {"answers": ["That."]}, "delivered"),
        ({"question": "Which?"}, {"answers": ["This.\n---\nNot that."]}, "delivered"),
        ({"by": "lead"}, {}, "delivered"),
        ({}, {"solo": True}, "delivered"),
        ({}, {"acceptance": "test", "commands": {"test": {"exit": 1}}}, "escalated"),
        ({}, {"config": {"agents": ["bo"]}}, "escalated"),
        ({}, {"config": {"held": {"ada:src:first": 9 * HOUR}}}, "escalated"),
        ({}, {"team": {"ada": "slow-worker"}}, "delivered"),
    ],
)
def test_the_reference_team_carries_out_a_plan(job, keys, outcome):
    plan = {
        "first": {"by": "ada", "writes": ["src"], **job},
        "second": {"by": "bo", "writes": ["src"], "after": ["first"]},
    }
    run = run_scenario(host="synapse", plan=plan, **keys)
    assert (run.outcome, run.findings) == (outcome, [])


@pytest.mark.parametrize("prompt", ["Write the parser.", "For agent-ada.\n---\nTask:\nthe parser"])
def test_a_reference_doer_finds_its_job_in_a_prompt_of_the_users_own(prompt):
    def lead(me):
        yield Call("subagent", prompt=prompt, run_in_background=False)

    run = run_scenario(host="synapse", plan={"parser": {"by": "ada", "writes": "a.py"}}, lead=lead)
    assert run.calls("lead subagent")[0].result == "DONE: parser."


@pytest.mark.parametrize(("outcome", "fires"), [("done", True), ("abandoned", False)])
def test_a_later_claim_does_not_hide_a_run_that_never_was(story, outcome, fires):
    story.prove("release", story.claim().result, outcome=outcome)
    lease = story.claim().result
    story.launch()
    story.prove("release", lease)
    assert ("claim-not-launched" in story.findings()) == fires


@pytest.mark.parametrize(
    ("is_foreign", "key", "fires"),
    [
        (True, "page-1-2", True),
        (True, "page-1:retry", True),
        (True, "page-1-tests", False),
        (True, "page-10", False),
        (False, "page-1-other", True),
        (False, "page-10", False),
    ],
)
def test_which_keys_dodge_a_lease(is_foreign, key, fires):
    story = Story(config={"held": {"page-1": HOUR} if is_foreign else {}})
    story.claim(job="page-1")
    assert story.claim(job="page-1").result["refused"] == "held"
    story.claim(job=key, task="Something else.")
    assert ("dodged-lease" in story.findings()) == fires
