"""The routes: DRF views, and hot handlers for the busiest."""
