"""Reads files, their frontmatter and their Markdown. Nothing here judges what it reads."""
