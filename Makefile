PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup driver

demo: setup
	$(BIN)/vfxrender batch scenes --out-dir out/demo --gallery

test: lint
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed driver

.venv/installed: pyproject.toml
	sh scripts/system-packages.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

driver:
	@sh scripts/system-packages.sh driver
