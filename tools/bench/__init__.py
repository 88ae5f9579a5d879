"""The benchmark: `make bench`, or `python -m tools.bench [races] [growth] [memory]`."""
