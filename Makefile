# Every target sets up what it needs: uv in .tools/, unless it is on the PATH, and the environment in .venv/.
PYTHON ?= python3
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
BIN := .venv/bin
STUBS ?= shared

.PHONY: setup demo test lint protos docs bench thresholds

setup: .venv/ready
	@$(BIN)/python -m compileall -q shared services

demo: setup
	$(BIN)/quillprint demo

# With CORPORA=folder, the tests on real corpora run too. With GUTENBERG=folder, so do those on raw downloads.
test: setup
	QUILLPRINT_CORPORA="$(CORPORA)" GUTENBERG_DOWNLOADS="$(GUTENBERG)" $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code

protos: .venv/ready
	$(BIN)/buf lint
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m grpc_tools.protoc -I protos protos/quillprint/v1/*.proto \
		--python_out=$(STUBS) --grpc_python_out=$(STUBS) --mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS)

# Rewrites the manual's tables of commands, options, variables and calls.
docs: .venv/ready
	$(BIN)/python -m docs.generate

# CORPORA=folder is required. ONLY="speed search" runs just those benchmarks.
# EARLIER=path names the quillprint command of the release that `earlier` compares with.
bench: setup .tools/faststylometry/ready
	GRPC_VERBOSITY=NONE $(BIN)/python -m benchmarks --corpora "$(CORPORA)" --rival-python .tools/faststylometry/bin/python \
		$(if $(EARLIER),--earlier-command "$(EARLIER)") $(ONLY)

# CORPORA=folder is required. Rewrites shared/quillprint/attribution/general.json.
thresholds: setup
	$(BIN)/python -m benchmarks.thresholds --corpora "$(CORPORA)"

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

.venv/ready: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --python $(PYTHON)
	@touch $@

.tools/faststylometry/ready: | $(UV)
	$(UV) venv --clear --python $(PYTHON) .tools/faststylometry
	$(UV) pip install --compile-bytecode --python .tools/faststylometry faststylometry==1.0.5
	@touch $@
