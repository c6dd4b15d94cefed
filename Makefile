# Each target makes .venv if it is missing or out of date. None needs root.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo sandbox test test-slow test-all lint soak bench

demo: .venv/made
	$(BIN)/pbem demo

sandbox: .venv/made
	@$(BIN)/pbem sandbox

test: .venv/made-dev
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

test-slow: .venv/made-dev
	$(BIN)/pytest -n auto --dist worksteal -m "slow and not soak"

test-all: test test-slow

lint: .venv/made-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: .venv/made-dev
	$(BIN)/pytest -n auto -m soak

# make bench ARGS="orders loading --json" chooses rows. docs/speed.md explains them.
bench: .venv/made-dev
	@$(BIN)/python -m tests.bench.run $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "pbem needs Python 3.11 or later. Name one: make PYTHON=python3.12 ..."; exit 1; }
	$(PYTHON) -m venv .venv

.venv/made: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/made-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check $(PIP_FLAGS) --editable '.[dev]'
	@touch $@ .venv/made
