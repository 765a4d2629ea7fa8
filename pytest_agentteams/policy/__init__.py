"""The reference teams: scripted members that carry out a plan, well or with chosen faults.

`plan` is the work, `practices` are good habits that can be switched off, and `slips` are mistakes
that can be mixed in; `cast` puts these together. `member`, `leading` and `review` hold what the
teams of all hosts share. `mailbox` is the team of DSH and Claude Code. The teams of other hosts
live with those hosts.
"""
