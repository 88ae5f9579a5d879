import sys

from tools.bench import growth, memory, races, start_up
from tools.compile_engine import compile_engine

# Memory goes first, because a new process starts from the peak of the one that launched it.
PARTS = {
    "memory": memory.report,
    "start-up": start_up.report,
    "races": races.report,
    "growth": growth.report,
}

if __name__ == "__main__":
    compile_engine()
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
