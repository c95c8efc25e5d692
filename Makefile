PYTHON ?= python3
BIN := .venv/bin
export SPARK_LOCAL_IP ?= 127.0.0.1
export AWS_EC2_METADATA_DISABLED ?= true

.PHONY: demo test test-cluster lint bench bench-paths models pack constraints defaults

demo: .venv/installed  ## Run the bundled sample into out/demo
	$(BIN)/python -m scripts.sample out/sample
	$(BIN)/lpdata run out/sample --output out/demo --replace

test: .venv/installed-dev  ## The quick tests
	$(BIN)/pytest -q --numprocesses 2

test-cluster: .venv/installed-dev  ## The fault suite, on a standalone cluster and a real S3 server
	scripts/install_s3_server.sh
	$(BIN)/pytest -q -m cluster

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev  ## Time lpdata beside datatrove: make bench WARCS=FOLDER
	$(BIN)/python -m scripts.bench "$(or $(WARCS),$(error set WARCS to a folder of WARC files))" out/bench

bench-paths: .venv/installed-dev  ## Time PDFs, filings, loose files, export, versions and a long history
	$(BIN)/python -m scripts.bench.paths out/bench
	$(BIN)/python -m scripts.bench.history out/bench

models: .venv/installed-dev  ## Refit every bundled model: make models DATA=FOLDER
	$(BIN)/python -m scripts.bundle.check "$(or $(DATA),$(error set DATA to the folder of training data))"
	set -e; for kind in extractor lexicon spacing language uniblock quality domain early_look; do \
		$(BIN)/python -m scripts.bundle.$$kind "$(DATA)"; \
	done

pack: .venv/installed  ## Pack the environment for spark-submit --archives
	PYTHON="$(CURDIR)/$(BIN)/python" scripts/pack_environment.sh dist/lpdata-env.tar.gz

defaults: .venv/installed  ## Write conf/default.yaml from the settings classes
	$(BIN)/python -m scripts.write_defaults

constraints: .venv/installed-dev  ## Pin the versions that are installed
	$(BIN)/pip list --format freeze --exclude lpdata --exclude pip --exclude setuptools > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt --editable '.[demo]'
	$(BIN)/python -m scripts.warm_up
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --constraint constraints.txt --editable '.[train,hub,dev]'
	touch $@
