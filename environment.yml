# The course's packages are jupyter, jupytext, nbval, numpy, pandas, matplotlib and scikit-learn.
# They come from the lock, so that this environment and .venv give the same numbers.
name: treelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - make
  - pip
  - pip:
      - jupyter
      - jupytext
      - matplotlib
      - nbval
      - numpy
      - pandas
      - scikit-learn
      - -c requirements.txt
      - -e .[dev]
