"""What the layers in .importlinter cannot say."""

import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import grimp
import pytest

from pytest_agentteams.hosts import host_names


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("pytest_agentteams", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_no_files_form_a_cycle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def host_of(module):
    inside = module.partition(".hosts.")[2]
    name = inside.partition(".")[0].replace("_", "-")
    return name if name in host_names() else None


def test_no_host_imports_another_except_that_synapse_runs_on_the_dsh_harness(imports):
    pairs = {(host_of(module), host_of(other)) for module in imports for other in imports[module]}
    between_hosts = {pair for pair in pairs if all(pair) and pair[0] != pair[1]}
    assert between_hosts == {("synapse", "dsh")}


def modules_loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_skill_formats_of_all_hosts_load_without_a_simulator():
    loaded = modules_loaded_by(
        "from pytest_agentteams.hosts import all_hosts\n"
        "for host in all_hosts().values(): host.skill_formats and host.skill_formats()"
    )
    assert "pytest_agentteams.hosts.dsh.skill_format" in loaded
    assert "pydantic" not in loaded
    assert "pytest_agentteams.policy" not in loaded
    assert not [name for name in loaded if ".hosts." in name and name.endswith(".host")]


def test_the_core_loads_no_yaml_or_pydantic():
    loaded = modules_loaded_by("import pytest_agentteams.core.simulator")
    assert not {"pydantic", "ruamel.yaml"}.intersection(loaded)
