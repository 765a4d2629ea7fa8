"""Conversations with models, and how each provider writes them in HTTP."""
