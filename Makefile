PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: run test test-uncompiled check bench build oracle clean

run: build
	$(BIN)/logic query kb/family.pl "ancestor(tom, X)"

test: build oracle
	$(BIN)/pytest -q -n auto
	$(MAKE) --no-print-directory test-uncompiled

test-uncompiled: .venv/installed oracle
	$(BIN)/pytest -q -n auto --uncompiled tests/engine

check: build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: build oracle
	$(BIN)/pip install --quiet --requirement bench/requirements.txt
	$(BIN)/python -m bench

# A stale extension module would shadow its edited source, so everything builds first.
build: .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/python -m compileall -q logic repl

# The checkout goes on the path directly: `pip install --editable` would compile it all a second time.
.venv/installed: requirements-dev.txt .python-version Makefile
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	for folder in .venv/lib/*/site-packages; do echo "$(CURDIR)" > $$folder/checkout.pth; done
	printf '#!%s\nfrom repl.__main__ import start\nraise SystemExit(start())\n' "$(CURDIR)/$(BIN)/python" > $(BIN)/logic
	chmod +x $(BIN)/logic
	touch $@

# SWI-Prolog checks the tests and is the peer of the benchmarks. The product never needs it.
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
oracle:
	@command -v swipl >/dev/null || { command -v brew >/dev/null && brew install swi-prolog; } \
	  || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq swi-prolog-nox; }

clean:
	rm -rf build dist .venv *.egg-info
	find logic -name '*.so' -delete
