import sys

from tools.bench import growth, memory, races

# Memory goes first, because a new process starts from the peak of the one that launched it.
PARTS = {"memory": memory.report, "races": races.report, "growth": growth.report}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
