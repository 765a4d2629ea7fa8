"""Lists the packages. pyproject.toml cannot both find them and move two folders into ours."""

from setuptools import find_packages, setup

MOVED = {"pytest_agentteams.scenarios": "scenarios", "pytest_agentteams.fakes": "fakes"}

setup(
    packages=[*find_packages(include=["pytest_agentteams*"]), *MOVED],
    package_dir={"pytest_agentteams": "pytest_agentteams", **MOVED},
)
