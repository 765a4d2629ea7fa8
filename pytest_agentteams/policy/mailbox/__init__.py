"""The reference team for hosts with mailboxes and a shared board. Start reading at `lead`."""
