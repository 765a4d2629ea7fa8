"""Help with writing a protocol: a first draft, a diagram, and accepting a reworded passage.

`templates.yaml` holds the teams that a draft starts from. `write-protocol` is the skill that
teaches an author's coding agent to finish one.
"""

from pathlib import Path

SHIPPED_SKILL = Path(__file__).with_name("write-protocol") / "SKILL.md"
