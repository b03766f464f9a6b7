"""Work on the event loop, on its threads, and in batches."""
