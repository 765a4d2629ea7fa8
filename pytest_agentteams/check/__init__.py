"""`agentteams check`: judges the skills under some paths, and reports. `gate.check` starts it."""
