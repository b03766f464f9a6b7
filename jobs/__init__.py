"""Work too long for one transaction, done a step at a time, and resumed if it is interrupted."""
