"""The benchmark: `make bench`, or `python -m tools.bench [memory] [start-up] [races] [growth]`."""
