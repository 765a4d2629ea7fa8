"""Guesses what text means: which calls it shows, and whether it means them to be made."""
