"""Mail about replies, for readers, and about new and held comments, for moderators."""
