"""The benchmark: `make bench`, or `python -m tools.bench [memory] [races] [growth]`."""
