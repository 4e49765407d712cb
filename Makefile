# The first of these that is new enough makes the environment. `make PYTHON=...` names another.
PYTHON ?= python3 python3.14 python3.13 python3.12 python3.11
BIN := .venv/bin
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: run test lint bench scripts

run: .venv/installed
	@$(BIN)/mltui $(ARGS)

# Many tests wait on a terminal, so three workers keep two cores busy. Many start the program too,
# and where PYTHONDONTWRITEBYTECODE is set each would compile it afresh.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q mltui
	$(BIN)/pytest -q -n 3 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Runs the scripts of `mltui code` and compares them with the machines. The libraries are large, so
# they are installed only for this, unless SCRIPTS_PYTHON names a Python that has them and mltui's
# dependencies.
SCRIPTS_PYTHON ?= $(BIN)/python
LIBRARIES ?= torch jax tensorflow
scripts: $(if $(filter file,$(origin SCRIPTS_PYTHON)),.venv/installed-scripts)
	@status=0; for library in $(LIBRARIES); do \
	    $(SCRIPTS_PYTHON) -m tests.scripts.agreement $$library || status=1; \
	done; exit $$status

define NO_PYTHON
mltui needs Python 3.11 or later, with its venv module, and found none (it tried $(PYTHON)).
Install one beside the Python that you have, and run make again:
  RHEL, Rocky or Alma 8 and 9:  sudo dnf install python3.12
  Ubuntu 22.04:                 sudo apt install python3.11 python3.11-venv
  Debian 12, Ubuntu 24.04:      sudo apt install python3-venv
  without root, using uv:       uv python install 3.12
If yours is not on the PATH: make PYTHON=/path/to/python3
endef
export NO_PYTHON

# An environment that is half made, or whose Python is too old or has gone, is made afresh.
ifneq ($(shell test -x $(BIN)/pip && $(BIN)/python -c '$(NEW_ENOUGH)' 2>/dev/null && echo good),good)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@for python in $(PYTHON); do \
	    if $$python -c 'import ensurepip; $(NEW_ENOUGH)' 2>/dev/null; then \
	        echo "$$python -m venv --clear .venv"; \
	        exec $$python -m venv --clear .venv; \
	    fi; \
	done; \
	echo "$$NO_PYTHON" >&2; \
	exit 1

.venv/installed: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

.venv/installed-scripts: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --editable '.[scripts]'
	@touch $@ .venv/installed
