PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test install lint benchmark lint-frontend format-frontend vendor constraints

demo: install
	$(BIN)/foldwise demo $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

install: $(VENV)/.installed

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	FOLDWISE_DATA=$(VENV)/lint-data $(BIN)/mypy

benchmark: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(ARGS)

# For maintainers. These three need Node.
lint-frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run --silent lint

format-frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run --silent format

vendor: frontend/node_modules/.package-lock.json
	cd frontend && npm run build

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci

# A pin with a condition, such as a version of Python, is edited by hand and kept.
constraints: $(VENV)/.dev
	{ grep ';' constraints.txt; $(BIN)/pip freeze --exclude-editable $$(sed -n 's/\(.*\)==.*;.*/--exclude \1/p' constraints.txt); } > $(VENV)/pins
	LC_ALL=C sort -f -t= -k1,1 -s $(VENV)/pins > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Foldwise needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q foldwise courses exercises grader -x bundled
	@touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
