"""Checks that hold what a skill says in words to how DSH behaves."""
