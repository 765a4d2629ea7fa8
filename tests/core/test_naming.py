import pytest

from pytest_agentteams.core.naming import ends_with_question, job_named


@pytest.mark.parametrize(
    ("subject", "job"),
    [
        ("Write the Parser", "parser"),
        ("tests: parser", "tests"),
        ("Add tests: parser", "tests"),
        ("redo-t3: fix the parser", "fix the parser"),
        ("Docs: index", None),
    ],
)
def test_the_job_that_a_subject_names(subject, job):
    assert job_named(subject, ["parser", "tests", "fix the parser"]) == job


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Two ways are open.\n\nWhich `format` do you want?", True),
        ("Why did it fail?\n\nA typo. It is fixed.", False),
        ("Done; see /search?q=1.", False),
        ("Done. I used `a ?? b`.", False),
    ],
)
def test_only_a_last_paragraph_asks(text, asks):
    assert ends_with_question(text) is asks
