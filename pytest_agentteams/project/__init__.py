"""A user's project: its settings, where its skills and scenarios are, and their hosts."""
