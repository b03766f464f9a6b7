"""PostgreSQL beyond the ORM: written-out SQL, async reads and sharding."""
