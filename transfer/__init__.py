"""Imports, exports, and the deletion of accounts and sites."""
