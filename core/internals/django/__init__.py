"""Private parts of Django. Settings name the cache and the database backend by their paths."""
