PYTHON ?= python3
BIN := .venv/bin
# Labelled data and sample Wikipedias, laid out as docs/architecture.md says, and room for what is built from them.
DATA ?= ../shared/data
WORK ?= ../denota-work
JOBS ?= 2
KBS := $(foreach lang,en pt es,$(WORK)/kb-$(lang) $(WORK)/kb-$(lang)-tables)

.PHONY: demo explore test lint kbs models recognizers linkers vocabulary matcher joiner clusterer gate bench bench-scale figures

demo: .venv/.plain
	$(BIN)/denota link examples/tour.txt examples/pt.txt examples/es.txt --format text

explore: .venv/.plain
	$(BIN)/pip install -q -c constraints.txt -e ".[serve]"
	$(BIN)/denota collect .venv/news.db examples/news.jsonl
	$(BIN)/denota serve --collection .venv/news.db

# Each worker builds the gazetteer, so more would gain little. OpenMP's idle threads would spin on the other's core.
# Where Python may not write bytecode, each of the tests' many processes would compile the package again.
test: .venv/.dev
	$(BIN)/python -m compileall -q src
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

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

kbs: $(KBS)

$(WORK)/kb-%-tables: | .venv/.dev
	$(BIN)/denota build $(DATA)/wiki/$*wiki $(DATA)/wiki-tables/$*wiki -o $@

$(WORK)/kb-%: | .venv/.dev
	$(BIN)/denota build $(DATA)/wiki/$*wiki -o $@ --preset santos --preset websail

# Retrains every shipped model. Each learns from what those before it give, and the KBs' short names come from the vocabulary.
models:
	$(MAKE) vocabulary
	rm -r $(KBS)
	for model in recognizers matcher joiner linkers clusterer; do $(MAKE) $$model || exit 1; done

recognizers: $(WORK)/taught $(filter %-tables,$(KBS)) | .venv/.dev
	$(BIN)/python tools/train_lexicons.py words $(DATA) $(WORK)
	$(BIN)/python tools/train_lexicons.py names $(DATA) $(WORK)
	$(BIN)/python tools/train_recognizers.py $(DATA) $(WORK)

# The presets borrow the default's choice of spans, so it goes first.
linkers: kbs
	for preset in default santos websail; do \
		$(BIN)/denota train linker --preset $$preset --jobs $(JOBS) --shipped $(DATA) $(WORK) && \
		cp $(WORK)/linker-$$preset.npz src/denota/models/ || exit 1; \
	done

vocabulary: kbs
	$(BIN)/denota train vocabulary $(DATA) $(WORK)
	cp $(WORK)/vocabulary.npz src/denota/models/

matcher: kbs
	$(BIN)/denota train matcher $(DATA) $(WORK)
	cp $(WORK)/matcher.npz src/denota/models/

# Afterwards raise EDITION in kb/align/pairs.py.
joiner: kbs
	$(BIN)/denota train joiner $(DATA) $(WORK)
	cp $(WORK)/joiner.npz src/denota/models/

clusterer: kbs
	$(BIN)/denota train clusterer $(DATA) $(WORK)
	cp $(WORK)/clusterer.npz src/denota/models/

# GATE takes its options, such as GATE="--model $(WORK)/linker-default.npz --halves".
gate: $(KBS)
	$(BIN)/python benchmarks/gate.py $(DATA) $(WORK) $(GATE)

# The teacher gets an environment of its own, because the plain install has no PyTorch.
$(WORK)/taught:
	$(PYTHON) -m venv $(WORK)/teacher
	$(WORK)/teacher/bin/pip install -q -c constraints.txt torch==2.13.0 transformers .
	$(WORK)/teacher/bin/pip install -q --no-deps gensim==4.4.0
	$(WORK)/teacher/bin/python tools/export_vectors.py $(WORK)
	$(WORK)/teacher/bin/python tools/label_with_teacher.py $(DATA) $(WORK)
	touch $@

# Needs the peer: .venv/bin/python -m spacy download en_core_web_sm
bench: $(WORK)/kb-en | .venv/.dev
	$(BIN)/python benchmarks/speed.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/reading.py $(DATA)
	$(BIN)/python benchmarks/load.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/layers.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/matching.py $(DATA) speed

bench-scale: $(WORK)/run-quick $(WORK)/run-full $(WORK)/kb-en $(WORK)/kb-en-tables
	$(BIN)/python benchmarks/scale.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/collecting.py $(WORK)

$(WORK)/run-%: | .venv/.dev
	$(BIN)/python benchmarks/grow_run.py $(DATA) $@.part $*
	mv $@.part $@

figures: $(KBS)
	$(BIN)/python benchmarks/accuracy.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/well_known.py $(DATA)
	$(BIN)/python benchmarks/clusters.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/pages.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/matching.py $(DATA) accuracy
	$(BIN)/python benchmarks/alignment.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/studies.py $(DATA) $(WORK)
	$(BIN)/python benchmarks/ablation.py $(DATA) $(WORK) cut
	$(BIN)/denota evaluate $(DATA)/gold/news-en.jsonl --kb $(WORK)/kb-en --ablate --examples 1000
