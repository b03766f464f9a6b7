"""Videos, their live comments and their hearts."""
