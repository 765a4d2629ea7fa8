from pytest_agentteams.core.catalogue import Catalogue, Param, Tool, Type
from pytest_agentteams.core.events import Intent
from pytest_agentteams.fuzz.release import changes_in
from pytest_agentteams.wire.chat import ToolSpec

PARAMS = (Param("to", required=True), Param("mode", choices=("a", "b")), Param("n", Type.NUMBER))
CATALOGUE = Catalogue.of(Tool("Send", Intent.SEND, "", *PARAMS), others=["Web"])
SAME = {"to": {"type": "string"}, "mode": {"enum": ["a", "b"]}, "n": {"type": "integer"}}


def changes(properties=SAME, required=("to",), names=("Send", "Web"), board_tools=()):
    schema = {"properties": properties, "required": required}
    offered = {name: ToolSpec(name, "", schema) for name in names}
    found = changes_in(offered, CATALOGUE, board_tools)
    return [(f"{change.tool} {change.what}", change.breaks) for change in found]


def test_the_same_tools_give_no_change():
    assert changes() == []


def test_a_renamed_tool_is_gone_and_new():
    assert changes(names=["Post"]) == [("Send is gone", True), ("Post is new", False)]


def test_only_a_change_that_can_refuse_an_old_call_breaks():
    mode = {"anyOf": [{"const": "a"}, {"const": "c"}]}
    properties = {"to": {"type": "array"}, "mode": mode, "cc": {}, "why": {}}
    assert changes(properties, required=["to", "mode", "why"]) == [
        ("Send takes `to` as array, not as a string", True),
        ("Send now requires `mode`", True),
        ("Send no longer takes `mode: b`", True),
        ("Send also takes `mode: c`", False),
        ("Send no longer takes `n`", True),
        ("Send also takes `cc`", False),
        ("Send also requires `why`", True),
    ]


def test_what_a_board_tool_requires_is_left_to_the_fuzzer():
    assert changes(required=["to", "n"], board_tools=["Send"]) == []
