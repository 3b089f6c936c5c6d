PYTHON ?= python3
BIN := .venv/bin
DEMO := --store build/demo/store

.PHONY: demo test lint model

demo: .venv/installed
	$(BIN)/ontokeel extract examples/k200-flight-controls.pdf --domain flight-control $(DEMO) --report build/demo/report
	@echo
	$(BIN)/ontokeel query examples/elac-controls.rq $(DEMO)
	@echo
	$(BIN)/ontokeel diagnose "F/CTL L+R ELEV FAULT" $(DEMO)

test: .venv/installed-with-extras
	$(BIN)/pytest

lint: .venv/installed-with-extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: .venv/installed-with-extras
	$(if $(ONTOKEEL_DATA),,$(error Set ONTOKEEL_DATA to the data folder: see corpora/README.md))
	$(BIN)/python corpora/assemble.py flight-control "$(ONTOKEEL_DATA)" build/corpus
	$(BIN)/ontokeel train --domain flight-control --train build/corpus/train.jsonl \
		--dev build/corpus/dev.jsonl --epochs 8 --out extractors/models/flight-control

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[owl]"
	@touch $@

.venv/installed-with-extras: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[owl,pdfminer,train,papers,dev]"
	@touch $@ .venv/installed
