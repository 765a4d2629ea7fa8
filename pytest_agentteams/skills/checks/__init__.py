"""The checks. To add one, define a `Check` with a `name` in a new module of this package."""
