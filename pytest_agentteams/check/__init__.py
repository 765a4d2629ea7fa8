"""`agentteams check`: finds the skills under some paths, gathers all evidence, and reports it."""
