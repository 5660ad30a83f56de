PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# Installs a program, given its name in Homebrew and in Debian.
install = { command -v brew >/dev/null && brew install $(1); } \
  || { $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq $(2); }

.PHONY: run test test-uncompiled check sanitize bench reference build oracle clean

run: build
	$(BIN)/logic query kb/family.pl "ancestor(tom, X)"

test: build oracle
	$(BIN)/pytest -q -n auto
	$(MAKE) --no-print-directory test-uncompiled

test-uncompiled: .venv/installed oracle
	LOGIC_UNCOMPILED=1 $(BIN)/pytest -q -n auto tests/engine

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests on a copy built with bounds checks and AddressSanitizer. It needs GCC, and half an hour.
SANITIZED := build/sanitized
sanitize: .venv/installed oracle
	mkdir -p $(SANITIZED)
	git ls-files | tar --create --files-from=- | tar --extract --directory=$(SANITIZED)
	cd $(SANITIZED) && LOGIC_SANITIZE=1 $(CURDIR)/$(BIN)/python setup.py --quiet build_ext --inplace
	cd $(SANITIZED) && PYTHONPATH=$$PWD PYTHONMALLOC=malloc \
	  LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	  ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0:allocator_may_return_null=1 \
	  $(CURDIR)/$(BIN)/pytest -q -n auto -m "not memory"

reference: build
	$(BIN)/python -m logic.builtins.reference > docs/reference.md

bench: build oracle
	@command -v gplc >/dev/null || $(call install,gnu-prolog,gprolog)
	$(BIN)/pip install --quiet --requirement bench/requirements.txt
	$(BIN)/python -m bench

# With ccache installed, one clone's build serves the next.
CACHED := $(if $(shell command -v ccache),CC="ccache $(CC)" CCACHE_BASEDIR="$(CURDIR)" CCACHE_NOHASHDIR=1)

# A stale extension module would shadow its edited source, so everything builds first.
build: .venv/installed
	$(CACHED) $(BIN)/python setup.py --quiet build_ext --inplace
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
oracle:
	@command -v swipl >/dev/null || $(call install,swi-prolog,swi-prolog-nox)

clean:
	rm -rf build dist .venv *.egg-info
	find logic -name '*.so' -delete
