"""Reading the logs of real teams: what the log readers of all hosts share."""
