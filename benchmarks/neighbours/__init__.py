"""What one site's heaviest work does to another site on the same install."""
