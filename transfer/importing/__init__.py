"""Turning a reader's records into a site's pages and comments."""
