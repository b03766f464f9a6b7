"""The `hubbub` command: the data folder, its services, the processes of `up`, and backups."""
