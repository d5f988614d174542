CORES ?= all
DATA_DIR ?= data
BIN := .venv/bin
INSTALLED := .venv/.installed
PIP_INSTALL := $(BIN)/python -m pip install --constraint constraints.txt

.PHONY: demo test install lint bench publish schema

demo: $(INSTALLED)
	$(BIN)/snakemake --cores $(CORES) --configfile config/demo.yaml

test: $(INSTALLED)
	$(BIN)/python -m pytest

install: $(INSTALLED)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

bench: $(INSTALLED)
	$(PIP_INSTALL) --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks.run --data-dir '$(DATA_DIR)'
	$(BIN)/python tools/publish.py performance

publish: $(INSTALLED)
	$(BIN)/python tools/publish.py results

schema: $(INSTALLED)
	$(BIN)/python -m ginsd.studies.config > config/schema.json

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python
	$(PIP_INSTALL) --editable '.[dev]'
	touch $@

$(BIN)/python:
	@for python in python3.11 python3.12 python3 python; do \
	  if $$python -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' 2>/dev/null; then \
	    $$python -m venv .venv && exit 0; \
	    rm -rf .venv; \
	  fi; \
	done; \
	if command -v uv >/dev/null; then exec uv venv --seed --python 3.11 .venv; fi; \
	echo "The networks need Python 3.11 or 3.12, with its venv module: DGL has no wheel for a later one." >&2; \
	echo "Install it, or install uv (https://docs.astral.sh/uv/), which fetches it. Then run make again." >&2; \
	exit 1
