"""What viewers are shown: rating, picking, pacing and replay."""
