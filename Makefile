PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test lint lock

run: setup
	$(BIN)/factcheck serve $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Factcheck Desk needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --no-compile --constraint constraints.txt --editable '.[dev,systems]'
	touch $@

test: lint
	$(BIN)/pytest $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Pins what is installed in .venv. Upgrade there first, and run the tests.
lock:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt
