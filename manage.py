#!/usr/bin/env python
"""The `hubbub` command, for a checkout."""

from launcher.cli import main

if __name__ == "__main__":
    main()
