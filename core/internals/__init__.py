"""All the code that leans on what a library does not promise, by library.

Each of these libraries has an upper bound in pyproject.toml, and a contract test in
tests/core/internals/. To raise a bound, run that test on the new release.
"""
