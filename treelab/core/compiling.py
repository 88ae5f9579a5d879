"""Numba turns the engine's loops into machine code on first use, and keeps that code on disk.

With the environment variable NUMBA_DISABLE_JIT=1 they run as plain Python: slowly, but `print` and
`breakpoint()` then work anywhere.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

config: Any = numba.config
# For speed, Numba neither tracks who uses each array (so it cannot make one) nor tests for x / 0.
# The last option leaves out a way for C to call the functions, which shortens the compile.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def cache_folder() -> Path:
    """Named after all of the engine's source. Numba alone would miss an edit to another file."""
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    name = hashlib.sha256(source).hexdigest()[:16] + ("-checked" if config.BOUNDSCHECK else "")
    folder = Path(config.CACHE_DIR or user_cache_dir("treelab"), name)
    with suppress(OSError):  # with nowhere to write, each process compiles for itself
        folder.mkdir(parents=True, exist_ok=True)
    return folder


CACHE = cache_folder()


def compiled(function: Function) -> Function:
    """A function that is compiled into the entry points that call it."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def entry_point(function: Function) -> Function:
    """A compiled function that Python calls. Other threads carry on while it runs."""
    usual_folder, config.CACHE_DIR = config.CACHE_DIR, str(CACHE)
    try:
        return numba.njit(cache=os.access(CACHE, os.W_OK), nogil=True, **OPTIONS)(function)
    finally:
        config.CACHE_DIR = usual_folder


class Notice(event.Listener):
    """Says, once, why the first fit is slow."""

    is_given = False

    def on_start(self, started: event.Event) -> None:
        if not self.is_given and started.data["dispatcher"].__module__.startswith("treelab."):
            self.is_given = True
            print("treelab is compiling its engine for later fits: 10 to 15 s.", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", Notice())
