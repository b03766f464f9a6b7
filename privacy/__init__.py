"""A reader's own data on a site: downloading it, and deleting their account."""
