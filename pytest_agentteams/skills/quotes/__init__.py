"""A skill's text as passages, and whether a quote still holds in it. `finder` is the way in."""
