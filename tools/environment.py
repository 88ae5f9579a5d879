"""The environment variables under which lessons run."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
OWN_SETTINGS = (
    "COLUMNS",
    "LINES",
    "MPLBACKEND",
    "PYTHONOPTIMIZE",
    "PYTHONSTARTUP",
    "PYTHONWARNINGS",
)


def with_this_package() -> dict[str, str]:
    """Kernels import this checkout's treelab, whichever one is installed."""
    paths = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def without_own_settings(empty_folder: Path) -> dict[str, str]:
    """As above, and the user's settings for Python, IPython and matplotlib do not apply."""
    (empty_folder / "matplotlibrc").touch()
    kept = {name: value for name, value in with_this_package().items() if name not in OWN_SETTINGS}
    return kept | dict.fromkeys(("IPYTHONDIR", "MATPLOTLIBRC"), str(empty_folder))
