"""The player: one member's script, made from the rules of a protocol.

A member is a loop over events (`loop`). It deals with its own outcomes first, then with its mail in
order, and then looks at the board. If no rule fires, it ends its turn. So it notices a state, such
as a task being ready, only while it is awake; that is what turns a host's habits into findings.

It acts (`actions`) only on what it has seen in its results and its mail (`beliefs`). Where no rule
fits, `defaults` stand in for a capable model. It judges nothing: it notes what it does as events,
and the rules in `rules.protocol` read those.

A bug here looks just like a finding. So wherever a real model would cope, the player has to: it
ignores an order that crossed with its work, and gives up a task that was taken from it.
"""
