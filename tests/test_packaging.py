"""The package as others get it, and the promises of the README and the architecture page."""

import ast
import os
import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROGRAM = """
import importlib.util, sys
import treelab as tl
assert tl.__file__.startswith(sys.prefix) and not importlib.util.find_spec("IPython")
titanic = tl.load_titanic()
tree = tl.ClassificationTree(cp=0).fit(titanic.drop(columns="survived"), titanic["survived"])
tl.plot_tree(tree.prune(leaves=2)).figure.savefig("tree.png")
print(list(tree.prune(leaves=2).rules()["rule"]), len(tl.load_penguins()), len(tl.load_biomass()))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def needed_by(name):
    requirements = map(Requirement, distribution(name).requires or [])
    direct = {r.name for r in requirements if not r.marker or r.marker.evaluate({"extra": ""})}
    return direct.union(*map(needed_by, direct))


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_installs_and_works_without_jupyter(tmp_path, route):
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(ROOT / "treelab", source / "treelab")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if route == "git":
        for command in (
            "init -q",
            "add .",
            "-c user.name=test -c user.email=test@example.com commit -qm test",
        ):
            run("git", *command.split(), cwd=source)
    else:
        run(sys.executable, "-m", "build", "--no-isolation", "--wheel", source)
    target = f"git+{source.as_uri()}" if route == "git" else next(source.glob("dist/*.whl"))

    run(sys.executable, "-m", "venv", "--without-pip", environment)
    python = environment / "bin" / "python"
    packages = Path(run(python, "-c", "import site; print(site.getsitepackages()[0])").strip())
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target",
        packages,
        target,
    )
    # Link in the declared dependencies and nothing else, so that the test needs no network.
    for dependency in map(distribution, needed_by("treelab")):
        for top in {file.parts[0] for file in dependency.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(dependency.locate_file(top))
    shutil.rmtree(source)
    printed = run(python, "-I", "-c", PROGRAM, cwd=tmp_path, env=os.environ | {"MPLBACKEND": "agg"})
    assert printed.strip() == "['sex is female', 'sex is male'] 344 240"
    assert (tmp_path / "tree.png").stat().st_size > 1000


def test_the_readme_example_prints_what_it_says(capsys):
    code, output = re.search(
        r"```python\n(.*?)```\s+```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S
    ).groups()
    exec(code, {})
    assert capsys.readouterr().out == output


def test_the_readme_gives_each_lessons_own_time():
    rows = re.findall(
        r"\((notebooks/0\w+)\.ipynb\).*\| (\d+) \|", (ROOT / "README.md").read_text("utf-8")
    )
    assert len(rows) == len(list(ROOT.glob("notebooks/0*.py")))
    for lesson, minutes in rows:
        assert f'unchecked={{"{minutes}":' in (ROOT / f"{lesson}.py").read_text("utf-8")


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return plain + [
        f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("treelab/**/*.py")), ids=lambda path: "/".join(path.parts[-2:])
)
def test_imports_point_one_way(path):
    part = path.relative_to(ROOT).parts[1]
    outside = [name for name in imports(path) if name.split(".")[0] not in sys.stdlib_module_names]
    if part == "core":
        assert all(name.startswith(("numpy", "treelab.core")) for name in outside)
    if part != "course":
        assert not any(name.startswith("treelab.course") for name in outside)
    if part not in ("course", "plots"):
        assert not any(name.startswith("matplotlib") for name in outside)
