PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: install test lint demo

install: $(READY)

$(READY): setup.py constraints.txt coref_plugin/compat/coref_plugin_compat.pth
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-warn-conflicts -c constraints.txt -e ".[dev]"
	$(BIN)/pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	touch $@

test: $(READY)
	$(BIN)/pytest -ra

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
