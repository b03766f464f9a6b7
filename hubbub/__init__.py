"""The Django project: settings, routes, monitoring and serving the widget."""

DEFAULT_PUBLIC_URL = "http://127.0.0.1:8000"
