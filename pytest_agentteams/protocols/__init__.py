"""Protocols: a skill's own team, as rules that quote the skill and that the simulator plays.

`loader` reads a file into a `model.Protocol`, and `citations` ties each rule to its passage. The
`player` package turns the rules into a script for each member. `search` plays those under many
schedules, outcomes and faults, and `gate` says what the findings mean for the skill.
"""
