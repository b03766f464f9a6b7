"""Acts on comments and people, reports, the queue and the log."""
