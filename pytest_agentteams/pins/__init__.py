"""Pins tie practices of the reference team to the passages of a skill that teach them.

`pinfile` stores them, and `editor` and `proposals` serve `agentteams pin`. To judge a skill:

    skill    which of its pins still hold
    team     the reference team, with the practices of those pins
    runs     how that team does in the `scenarios`, and what it loses without each practice
    result   the findings and figures that reports show
"""
