PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install
PEERS := benchmarks/peers
# As pip does for a wheel. Where Python may not cache bytecode, every command would compile these anew.
COMPILE := $(BIN)/python -m compileall -q libs services
RELEASED_API := proto/released.binpb

.PHONY: install demo collect test test-llm lint proto api-baseline pins bench drills fuzz

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Jurybox needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --quiet --requirement requirements.txt --editable .
	$(COMPILE)
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(INSTALL) --quiet --requirement requirements-dev.txt
	@touch $@

demo: install
	JURYBOX_HOME=out/demo/home $(BIN)/jurybox run examples/hr-bot/suite.yaml --out out/demo
	@echo; echo "Version 2 has better averages. May it go out?"; echo
	@JURYBOX_HOME=out/demo/home $(BIN)/jurybox release examples/hr-bot/suite.yaml --out out/demo/release \
		--change retrieval --note "Knows synonyms, declines more readily, and offers a call." ; test $$? -eq 1

# Compiles what the tests import. Otherwise every worker would, all at the same time.
collect: .venv/installed-dev
	$(BIN)/pytest --collect-only -qq | tail -1

# More workers than a small machine has cores, since many tests wait on servers.
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 4 --dist loadgroup --no-loadscope-reorder

test-llm: .venv/installed-dev
	$(BIN)/pytest -m llm --capture=no tests/llm

$(PEERS)/.venv/installed: $(PEERS)/requirements.txt | .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(PEERS)/.venv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(PEERS)/.venv --requirement $<
	@touch $@

bench: .venv/installed-dev $(PEERS)/.venv/installed
	$(COMPILE)
	$(BIN)/python -m benchmarks.targets
	$(BIN)/python -m benchmarks.features
	$(BIN)/python -m benchmarks.retrieval
	$(BIN)/python -m benchmarks.fairness hosted
	$(BIN)/python -m benchmarks.fairness sqlite
	$(BIN)/python -m benchmarks.traced

fuzz: .venv/installed-dev
	$(BIN)/pytest --hypothesis-profile long --timeout 0 --capture no tests/fuzz

drills: .venv/installed-dev
	$(BIN)/python -m drills

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/buf breaking --against $(RELEASED_API)
	$(BIN)/buf format --diff --exit-code
	$(BIN)/python scripts/generate_proto.py --check

proto: .venv/installed-dev
	$(BIN)/python scripts/generate_proto.py

# At each release. `make lint` then refuses any change that would break its callers.
api-baseline: .venv/installed-dev
	$(BIN)/buf build --exclude-source-info --output $(RELEASED_API)

pins: .venv/installed-dev
	$(BIN)/uv pip compile $(PINNING) pyproject.toml --output-file requirements.txt
	$(BIN)/uv pip compile $(PINNING) --group dev --constraints requirements.txt --output-file requirements-dev.txt
	$(BIN)/uv pip compile $(PINNING) $(PEERS)/requirements.in --output-file $(PEERS)/requirements.txt

PINNING := --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make pins"
