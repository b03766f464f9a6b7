"""Requests and answers: what Django's views and the hot routes share."""
