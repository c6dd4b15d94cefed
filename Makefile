# Each target makes .venv if it is missing or out of date. None needs root.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.lock
BIOME := tools/js/node_modules/.bin/biome

.PHONY: demo sandbox test test-slow test-all test-lowest lint lint-js format-js lock soak bench

demo: .venv/made
	$(BIN)/pbem demo

sandbox: .venv/made
	@$(BIN)/pbem sandbox

test: .venv/made-dev
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

test-slow: .venv/made-dev
	$(BIN)/pytest -n auto --dist worksteal -m "slow and not soak"

test-all: test test-slow

# A few broad tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/made-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable '.[dev]'
	.venv/lowest/bin/pytest -m "not soak" @tests/smoke.txt

lint: .venv/made-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Only these two need Node.
lint-js: $(BIOME)
	$(BIOME) ci --error-on-warnings
	node tools/js/check-types.js

format-js: $(BIOME)
	$(BIOME) format --write

# Brings requirements.lock into line with pyproject.toml. ARGS=--upgrade takes the newest versions.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --extra postgresql --universal \
	  --python-version 3.11 --no-annotate --custom-compile-command "make lock" \
	  --output-file requirements.lock $(ARGS)

soak: .venv/made-dev
	$(BIN)/pytest -n auto -m soak

# make bench ARGS="orders loading --json" chooses rows. docs/reference/measurements.md explains them.
bench: .venv/made-dev
	@$(BIN)/python -m tools.bench.run $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "pbem needs Python 3.11 or later. Name one: make PYTHON=python3.12 ..."; exit 1; }
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) uv

$(BIOME): tools/js/package-lock.json
	npm ci --prefix tools/js --no-audit --no-fund
	@touch $@

.venv/made: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/made-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) $(PIP_FLAGS) --editable '.[dev]'
	@touch $@ .venv/made
