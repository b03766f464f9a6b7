"""What every comment passes on its way in, whatever its kind: checks, word lists and spam."""
