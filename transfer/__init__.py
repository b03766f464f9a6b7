"""Imports, exports, and the deletion of sites."""
