#!/usr/bin/env python
"""The `hubbub` command, for a checkout."""

from hubbub.cli import main

if __name__ == "__main__":
    main()
