"""The admin's look and menu."""

UNFOLD = {"SITE_TITLE": "Hubbub", "SITE_HEADER": "Hubbub"}
