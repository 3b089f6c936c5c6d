PYTHON ?= python3
BIN := .venv/bin
DEMO := --store build/demo/store
EXAMPLES := --store build/examples/store --report build/examples
DATA = $(or $(ONTOKEEL_DATA),$(error Set ONTOKEEL_DATA to the data folder: see corpora/README.md))

.PHONY: demo examples test lint models

demo: .venv/installed
	$(BIN)/ontokeel extract examples/k200-flight-controls.pdf --domain flight-control $(DEMO) --report build/demo/report
	@echo
	$(BIN)/ontokeel query examples/elac-controls.rq $(DEMO)
	@echo
	$(BIN)/ontokeel diagnose "F/CTL L+R ELEV FAULT" $(DEMO)

examples: .venv/installed
	rm -rf build/examples
	for domain in flight-control phm dispatch reports; do $(BIN)/ontokeel ontology check $$domain --strict || exit; done
	$(BIN)/ontokeel extract examples/*.pdf --domain flight-control $(EXAMPLES)/flight-control
	$(BIN)/ontokeel extract examples/fault-*.csv examples/hydraulic-*.md --domain phm $(EXAMPLES)/phm
	$(BIN)/ontokeel extract examples/*-rules*.md --domain dispatch $(EXAMPLES)/dispatch
	$(BIN)/ontokeel reuse index examples/reports $(EXAMPLES)/reports
	$(BIN)/ontokeel validate $(EXAMPLES)/validation

# With more threads than cores, torch spends its time waiting.
test: .venv/installed-with-extras
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed-with-extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: model-flight-control model-screen model-phm-en model-phm-zh model-dispatch-en model-dispatch-zh \
	model-questions-en model-questions-zh model-reports

model-flight-control: RECIPE := --domain flight-control --epochs 8
model-phm-en: RECIPE := --domain phm --preset accurate --epochs 4 \
	--encoder google-bert/bert-base-uncased
model-phm-zh: RECIPE := --domain phm --preset accurate --epochs 7
model-dispatch-en: RECIPE := --domain dispatch --preset accurate --epochs 7
model-dispatch-zh: RECIPE := --domain dispatch --preset accurate --epochs 6
model-questions-en: RECIPE := --domain ontokeel/asking/question.ttl --epochs 10
model-questions-zh: RECIPE := --domain ontokeel/asking/question.ttl --preset accurate --epochs 6
model-%: .venv/installed-with-extras
	$(BIN)/python corpora/assemble.py $* "$(DATA)" build/corpora/$*
	$(BIN)/ontokeel train $(RECIPE) --train build/corpora/$*/train.jsonl \
		--dev build/corpora/$*/dev.jsonl --out extractors/models/$*

model-screen: .venv/installed-with-extras
	$(BIN)/python corpora/assemble.py flight-control "$(DATA)" build/corpora/flight-control
	$(BIN)/python corpora/train_screen.py "$(DATA)" build/corpora/flight-control

model-reports: .venv/installed-with-extras
	$(BIN)/python corpora/train_reuse.py "$(DATA)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[owl]"
	@touch $@

.venv/installed-with-extras: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[owl,dask,neo4j,pdfminer,train,papers,dev]"
	@touch $@ .venv/installed
