"""Counting hearts and viewers."""
