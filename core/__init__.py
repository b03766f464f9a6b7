"""Plumbing that every app shares. It knows nothing about comments."""
