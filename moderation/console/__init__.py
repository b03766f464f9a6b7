"""The producer's console for one live video."""
