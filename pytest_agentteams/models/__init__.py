"""Models: real ones that take a role in a scenario, and a fake one for users' own code.

A trial is an ordinary simulated run in which a `Player` stands in for a member's script. The player
turns mail and results into a conversation, and asks `Replies` for each reply. Those come from a
cassette for as long as it lasts, and then from whatever is live: a provider's API, the user's
Claude Code, or the move on the command line of `agentteams play`. So recording, replaying and
playing by hand are one mechanism.

All else in a trial is a function of its seed (see `draws`), which the cassette also holds.
"""
