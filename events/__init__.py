"""The log of events: every change, appended in its own transaction, and those who hear of it."""
