PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: site serve check test lint browser bench

site: $(INSTALLED)
	$(BIN)/explorable build

serve: $(INSTALLED)
	$(BIN)/explorable serve

check: $(INSTALLED)
	$(BIN)/explorable check

test: lint browser
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

browser: $(INSTALLED)
	$(BIN)/python tests/support/get_browser.py

bench: browser
	$(BIN)/pip install --quiet --requirement bench/requirements.txt --constraint requirements-dev.txt
	$(BIN)/python bench/run.py

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@
