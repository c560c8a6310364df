# Every target sets up .venv first. With a conda environment active, add: PY=python
PYTHON ?= python3
PY ?= .venv/bin/python
READY := $(if $(filter .venv/%,$(PY)),.venv/ready)
PYTEST = $(PY) -m pytest -q -n 2 --dist loadfile

.PHONY: book test lab refresh data lint pdf benchmark benchmark-grading translations \
	test-site test-faults test-grading test-install test-portable

book: $(READY)
	$(PY) -m book.tools.build

test: $(READY)
	$(PYTEST)

lab: $(READY)
	$(PY) -m jupyterlab notebooks

refresh: $(READY)
	$(PY) -m book.tools.refresh $(NB)

data: $(READY)
	$(PY) -c "from fastica_ref.datasets import fetch_eeg; print(fetch_eeg())"

lint: $(READY)
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

pdf: book
	$(PY) -m book.tools.pdf

translations: $(READY)
	$(PY) -m book.tools.translations $(MARK)

test-site: book
	$(PYTEST) -m browser --dist load tests/site

test-install: book
	$(PYTEST) -m install tests/test_install.py

test-grading: $(READY)
	$(PYTEST) -m grading tests/classroom

test-faults: $(READY)
	$(PY) -m tests.planted_faults

test-portable: $(READY)
	$(PY) -m tests.portability $(PYTHONS)

benchmark: $(READY)
	$(PY) -m tests.benchmarks.fastica

benchmark-grading: $(READY)
	$(PY) -m tests.benchmarks.grading

.venv/ready: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=python3.12')"
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	$(PY) -m pip install --quiet --editable ".[examples,classroom,book,test,dev]"
	touch $@
