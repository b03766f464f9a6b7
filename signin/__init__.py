"""Signing in: readers by e-mail code or in a popup, and staff to the admin."""
