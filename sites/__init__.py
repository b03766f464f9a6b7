"""Tenants and people: sites, staff, commenters, tokens, bans and limits."""
