"""Tenants and people: sites, staff, commenters, tokens, bans, and the check on every post."""
