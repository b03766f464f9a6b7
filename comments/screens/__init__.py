"""Reading threads: queries, layout and the cache."""
