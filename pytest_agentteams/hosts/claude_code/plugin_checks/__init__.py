"""The checks that hold the files of a Claude Code plugin or project to one another."""
