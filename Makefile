PYTHON ?= python3

# With the conda environment of environment.yml active, make uses it and needs no .venv.
ifeq ($(notdir $(CONDA_PREFIX)),treelab)
  RUN := python
  READY :=
else
  RUN := .venv/bin/python
  READY := .venv/installed
endif

.PHONY: all notebooks figures site lab test lint bench lock clean help

all: notebooks site ## Set up, execute the lessons, write their figures and build the site

notebooks: $(READY) ## Execute the lessons that are out of date
	$(RUN) -m tools.build

figures: notebooks ## Redraw missing or outdated figures, from the lessons' own cells

site: notebooks ## Build the offline book: open site/index.html
	$(RUN) -m tools.build_site

lab: $(READY) ## Open JupyterLab on your own copies of the lessons, in my-lessons/
	$(RUN) -m tools.compile_engine
	$(RUN) -m tools.copy_lessons
	$(RUN) -m jupyterlab my-lessons

test: $(READY) ## Run every check, against the notebooks as they are
	$(RUN) -m pytest -n 2 --dist loadfile

lint: $(READY) ## Run ruff and mypy
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy

bench: $(READY) ## Time treelab beside scikit-learn and rpart, and measure its memory
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(RUN) -m tools.bench

lock: ## Rewrite requirements.txt from pyproject.toml (needs uv)
	uv pip compile --quiet --universal --all-extras --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" pyproject.toml --output-file requirements.txt

clean: ## Delete the site and the caches; keep my-lessons/, the notebooks, the figures and .venv
	rm -rf .build site .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find treelab tools tests -name __pycache__ -prune -exec rm -rf {} +

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "treelab needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(RUN) || $(PYTHON) -m venv .venv
	$(RUN) -m pip uninstall -qq --yes treelab  # on PyPI, that name is another project's
	$(RUN) -m pip install --quiet -r requirements.txt
	$(RUN) -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@
