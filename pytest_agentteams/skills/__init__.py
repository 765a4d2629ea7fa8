"""Reads skills and checks them. Nothing here imports a host.

A skill passes through three steps, each with a package of its own:

- `files` reads it: the repository, the frontmatter, and the Markdown as blocks.
- `prose` guesses what the blocks mean: which calls they show, and which of those are meant.
- `checks` judges it, one check to a file.

A check is given a `SkillView`, which joins the first two steps with a host's `SkillFormat`.
"""
