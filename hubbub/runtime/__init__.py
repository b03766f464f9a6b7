"""What runs before and around Django: the data folder, its services and the processes of `up`."""
