"""The front page, and a fictional newspaper that shows both widgets."""
