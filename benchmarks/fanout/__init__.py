"""What each viewer of a live video costs, beside nginx with Nchan."""
