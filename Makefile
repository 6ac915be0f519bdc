PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: install test test-slow lint demo demo-fixtures

install: $(READY)

$(READY): setup.py constraints.txt coref_plugin/compat/coref_plugin_compat.pth \
  $(wildcard coref_plugin/encoders/avx2/native/*.[ch])
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-warn-conflicts -c constraints.txt -e ".[dev]"
	$(BIN)/pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	touch $@

test: $(READY)
	$(BIN)/pytest -ra -m "not slow" -n 2 --dist loadfile

test-slow: $(READY)
	$(BIN)/pytest -ra -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

OUT := runs/demo-fixtures
ALLENNLP := TQDM_DISABLE=1 ALLENNLP_LOG_LEVEL=ERROR $(BIN)/allennlp
PLUGIN := --include-package coref_plugin

demo: demo-fixtures
	$(BIN)/python demo/run.py

# The four steps of the method through the stock command, offline, on a tiny random encoder.
demo-fixtures: $(READY)
	@rm -rf $(OUT) && mkdir -p $(OUT)
	@echo "== Train a source model"
	$(ALLENNLP) train fixtures/experiment.jsonnet -s $(OUT)/source $(PLUGIN) \
	  -o '{"train_data_path": "demo/corpus/train.jsonl", "trainer.num_epochs": 3}'
	@echo "== Continue its training on another corpus"
	$(ALLENNLP) train fixtures/experiment.jsonnet -s $(OUT)/target $(PLUGIN) \
	  -o '{"model.source_archive": "$(OUT)/source/model.tar.gz"}'
	@echo "== Evaluate"
	$(ALLENNLP) evaluate $(OUT)/target/model.tar.gz fixtures/tiny/dev.jsonl $(PLUGIN) \
	  --output-file $(OUT)/scores.json
	@cat $(OUT)/scores.json && echo
	@echo "== Predict"
	$(ALLENNLP) predict $(OUT)/target/model.tar.gz fixtures/tiny/dev.jsonl $(PLUGIN) \
	  --output-file $(OUT)/predictions.jsonl --silent
	@head -n 1 $(OUT)/predictions.jsonl
