from pytest_agentteams.check.gate import Options, check


def test_the_guide_has_its_known_flaws_and_no_error(shared):
    [result] = check([shared / "guides/captain-skill.md"], Options()).results
    assert result.host.startswith("captain@")
    assert not result.failed
    found = {finding.rule for finding in result.findings}
    assert found == {"frontmatter"}


def test_the_antigravity_skills_are_recognised_and_pass(shared):
    results = check([shared / "skills/real/GoogleCloudPlatform__devrel-demos"], Options()).results
    assert [result.host.partition("@")[0] for result in results] == ["captain"] * 4
    assert [one.rule for result in results for one in result.findings] == ["name-mismatch"]
