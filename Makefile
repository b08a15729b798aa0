PYTHON ?= python3
BIN := .venv/bin
UV_VERSION := 0.14.0
UV := .venv-uv/bin/uv

.PHONY: demo examples pictures test lint gallery docs fuzz bench wine wheels lowest lock command setup driver

# One of each kind of job: a title, a terminal, code, a walkthrough, a diagram, a logo sting, a product and an effect.
DEMO := headline acted change walkthrough diagram sting labels black_hole

demo: command
	$(BIN)/vfxrender batch $(wildcard $(DEMO:%=scenes/*/%.yaml)) --out-dir out/demo --gallery

# On two cores each shape of the teaser takes longer than a job may by default.
examples: command
	$(BIN)/vfxrender batch scenes --out-dir out/examples --gallery --timeout 3600

# No example, and no clip of the manual or the guide, may have a finding.
pictures: setup
	$(BIN)/python scripts/check_pictures.py

# The tests compile many shaders and draw few pixels, so llvmpipe is told not to optimise them. They also start
# many processes, which would each compile vfxrender again where the environment forbids writing bytecode.
test: lint
	@sh scripts/system-packages.sh browser
	GALLIVM_PERF=nopt PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

gallery: setup
	$(BIN)/python scripts/gallery.py

docs: setup
	$(BIN)/python scripts/reference.py
	VFXRENDER_CACHE_BYTES=0 $(BIN)/mkdocs build --strict

fuzz: setup
	$(BIN)/python scripts/fuzz.py

# The peers are large, so they get an environment of their own. MoviePy gets another, since it needs an old Pillow.
bench: .venv-bench/installed .venv-moviepy driver
	.venv-bench/bin/python benchmarks/run.py $(ROWS)

.venv-moviepy: | $(UV)
	$(UV) venv --quiet --python $(PYTHON) $@
	$(UV) pip install --quiet --python $@ moviepy==2.2.1

# Runs tests on Windows' Python, under Wine. `make wine TESTS=tests/assets` runs others.
TESTS ?= @tests/systems/windows.txt
wine: $(UV)
	GALLIVM_PERF=nopt UV=$(UV) scripts/wine.sh -m pytest -q $(TESTS)

# Resolves wheels for each system and Python that the README claims.
wheels: $(UV)
	.venv-uv/bin/python scripts/wheels.py $(UV)

# Installs from wheels alone, with the lowest version of each dependency that pyproject.toml allows, and renders with that.
lowest: driver
	$(PYTHON) scripts/lowest.py

# Brings uv.lock into line with pyproject.toml. `make lock UPGRADE=--upgrade` takes the newest versions as well.
lock: $(UV)
	$(UV) lock $(UPGRADE)

# `command` installs only what rendering needs, and `setup` adds the tools for tests and docs.
command: .venv/command driver
setup: .venv/installed driver

.venv/command: pyproject.toml uv.lock $(UV)
	sh scripts/system-packages.sh compiler $(PYTHON)
	$(UV) sync --quiet --locked --python $(PYTHON) --inexact
	touch $@

.venv/installed: EXTRA = dev
.venv-bench/installed: EXTRA = bench
%/installed: pyproject.toml uv.lock $(UV)
	sh scripts/system-packages.sh compiler $(PYTHON)
	UV_PROJECT_ENVIRONMENT=$* $(UV) sync --quiet --locked --python $(PYTHON) --extra $(EXTRA)
	touch $@

$(UV):
	sh scripts/system-packages.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv==$(UV_VERSION)

driver:
	@sh scripts/system-packages.sh driver
