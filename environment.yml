# The conda route. A test keeps it in step with pyproject.toml.
name: fastica-companion
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - numpy>=2.0
  - scipy>=1.13
  - matplotlib-base>=3.9
  - jupyter-book>=1.0.4.post1,<2
  - nbval>=0.11,<0.12
  - nodejs # for npm, which fetches the Python that the site carries
  - pip
  - pip:
      - --editable .[dev]
