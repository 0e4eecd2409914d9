PYTHON ?= python3
BIN := .venv/bin
# Labelled data and sample Wikipedias, laid out as docs/training.md says, and room for what is built from them.
DATA ?= ../shared/data
WORK ?= ../denota-work
KBS := $(WORK)/kb-en $(WORK)/kb-pt $(WORK)/kb-es

.PHONY: demo test lint kbs models recognizers linkers

demo: .venv/.plain
	$(BIN)/denota link examples/en.txt examples/pt.txt examples/es.txt --format text

test: .venv/.dev
	$(BIN)/pytest -q

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.plain: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/.dev: .venv/.plain
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@

kbs: | .venv/.dev
	for lang in en pt es; do $(BIN)/denota build $(DATA)/wiki/$${lang}wiki -o $(WORK)/kb-$$lang --preset santos --preset websail || exit; done

# Retrains every shipped model, in this order: the linkers learn from the recognisers' output.
models:
	$(MAKE) recognizers
	$(MAKE) linkers

recognizers: $(WORK)/teacher-en.jsonl | .venv/.dev
	$(BIN)/python tools/train_recognizers.py lexicons $(DATA) $(WORK)
	$(BIN)/python tools/train_recognizers.py crfs $(DATA) $(WORK)

linkers: kbs
	$(BIN)/python tools/train_linkers.py $(DATA) $(WORK)

# The teacher gets an environment of its own, because nothing else needs PyTorch.
$(WORK)/teacher-en.jsonl:
	$(PYTHON) -m venv $(WORK)/teacher
	$(WORK)/teacher/bin/pip install -q -c constraints.txt torch==2.13.0 transformers .
	$(WORK)/teacher/bin/python tools/label_with_teacher.py $(DATA)/wiki/enwiki/*multistream.xml.bz2 $@.part 500000
	mv $@.part $@
