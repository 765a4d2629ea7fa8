"""Runs and findings, as people and programs read them."""

JSON_VERSION = 1  # of the reports of `check` and of pytest, which have one shape
