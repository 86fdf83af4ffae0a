PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(sort $(shell find engine harness kernels model mutation oracles properties -type f ! -name '*.pyc'))
# The editable install is a tree of links, so it is made again when a file comes or goes.
INSTALLED := .venv/installed-$(firstword $(shell echo $(SOURCES) | cksum))
export PATH := $(CURDIR)/$(BIN):$(PATH)
# pip compiles nothing, which halves the set-up. Python then compiles just what it imports, once.
unexport PYTHONDONTWRITEBYTECODE

# What is too slow for every commit takes turns, by the content of the commit.
TURN := $(firstword $(shell git rev-parse 'HEAD^{tree}' 2>/dev/null | cksum))
SHARD ?= $(shell echo $$(($(TURN) % 30 + 1))/30)
# Where this branch left main. On main itself, the commit before.
SINCE ?= $(shell git merge-base HEAD~1 origin/main 2>/dev/null || git rev-parse -q --verify HEAD~1 2>/dev/null)

.PHONY: verify mutate test sweep corpus detection mutmut drop-in docs lint bench matrix torch peers in-turn everything

verify: $(INSTALLED)
	$(BIN)/metricgate gate $(GATE) --markdown build/verify.md --html build/verify.html
	@echo "The record is in build/verify.md and build/verify.html."

mutate: $(INSTALLED)
	$(BIN)/metricgate gate --shard $(SHARD) $(if $(SINCE),--since $(SINCE))

in-turn: $(word $(shell echo $$(($(TURN) / 30 % 3 + 1))),matrix torch peers)

everything: GATE = --fresh
everything: lint test drop-in verify mutmut sweep corpus matrix torch peers

# `matrix` runs what is left out here.
test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist loadfile --slow-shard $(SHARD) --budget quick \
		--deselect tests/shipped/test_parity.py::test_kernel_passes --ignore tests/specification/test_metrics.py \
		--ignore tests/repository/test_installed_commands.py

sweep: $(INSTALLED)
	$(BIN)/pytest -q -n auto -m "slow or sampled and not corpus" --budget quick

corpus: $(INSTALLED)
	$(BIN)/pytest -q -n auto -m corpus

detection: $(INSTALLED)
	$(BIN)/python benchmarks/detection.py

# mutmut exits with 0 whatever survives, so its results are read.
mutmut: $(INSTALLED)
	rm -rf mutants
	$(BIN)/mutmut run 'kernels._brier.*'
	$(BIN)/mutmut results --all true | grep '_brier.*: killed'

docs: $(INSTALLED)
	$(BIN)/python docs/make_settings.py

# With no configuration file, since ours is not meant for scikit-learn's tests.
drop-in: $(INSTALLED)
	PYTHONPATH=tests/drop_in $(BIN)/pytest -q -n auto -c /dev/null -p no:cacheprovider -p swapped --disable-warnings \
		--pyargs $(addprefix sklearn.metrics.tests.test_,classification common ranking regression pairwise score_objects)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-logo

bench: $(INSTALLED)
	-$(BIN)/pip install -q -c constraints.txt -r benchmarks/peers.txt
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/gate_again.py
	$(BIN)/python benchmarks/tables.py

matrix: $(INSTALLED)
	sh .ci/matrix

# In a folder of its own, so that no other test finds torch installed.
# Code outside a `site-packages` would be traced as the user's own.
build/torch: | $(INSTALLED)
	rm -rf $@.new
	grep -v '^mpmath' constraints.txt > $@.txt  # torch's sympy needs an older one
	$(BIN)/pip install -q --no-compile --disable-pip-version-check \
		--target $@.new/site-packages torch==2.13.0 torchmetrics==1.9.0 torcheval==0.0.7 \
		river==0.27.0 keras==3.16.0 -c $@.txt
	mv $@.new $@

torch: $(INSTALLED) build/torch
	KERAS_BACKEND=torch KERAS_HOME=$(CURDIR)/build/keras PYTHONPATH=$(CURDIR)/build/torch/site-packages \
		$(BIN)/pytest -q -n auto tests/checking/test_torch.py \
		tests/definitions/with_peers.py -k "test_torch or torchmetrics"

build/peers: | $(INSTALLED)
	rm -rf $@.new
	$(BIN)/pip install -q --no-compile --disable-pip-version-check \
		--target $@.new/site-packages pytrec-eval-terrier==0.5.11 lifelines==0.30.0 jiwer==4.0.0 \
		utilsforecast==0.2.17 scoringrules==0.10.0 -c constraints.txt
	mv $@.new $@

peers: $(INSTALLED) build/peers
	PYTHONPATH=$(CURDIR)/build/peers/site-packages \
		$(BIN)/pytest -q -n auto tests/definitions/with_peers.py -k "not torchmetrics"

build/.made:
	mkdir -p build && touch $@

# The links live in build/, so deleting that folder installs again too.
$(INSTALLED): pyproject.toml constraints.txt build/.made
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --no-compile --disable-pip-version-check -c constraints.txt -e '.[dev]' \
		--config-settings editable_mode=strict
	rm -f .venv/installed-*
	touch $@
