"""Nested comments: pages, the tree, votes, and the screens that readers load."""
