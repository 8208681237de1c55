export PLOTLINE_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/plotline
export PATH := $(PLOTLINE_CACHE)/tools/bin:$(PLOTLINE_CACHE)/toolchain/bin:$(CURDIR)/node_modules/.bin:$(PATH)
CARGO_TARGET_DIR ?= target

# The folder with pan/ and neither/: see docs/training.md.
DATA ?= data
WASM := --locked --profile web --target wasm32-unknown-unknown --no-default-features
PYTHON := $(PLOTLINE_CACHE)/python/bin
SITE_SOURCES := $(shell find src www tools -type f) models/plotline.model models/scores.json Cargo.toml Cargo.lock Trunk.toml index.html package-lock.json

.PHONY: serve dist cli test lint test-native test-wasm test-browser bench bench-scale bench-gpu model scores
.NOTPARALLEL:

serve: dist
	node tools/serve.js

dist: dist/index.html

dist/index.html: $(SITE_SOURCES)
	scripts/setup.sh site
	trunk build

cli:
	scripts/setup.sh rust
	cargo build --locked --release --bin plotline
	[ $(CARGO_TARGET_DIR) -ef target ] || { mkdir -p target/release && cp $(CARGO_TARGET_DIR)/release/plotline target/release/; }

test: lint test-native test-wasm test-browser

lint:
	scripts/setup.sh site browsers python
	cargo fmt --check
	cargo clippy --locked --release --all-targets -- -D warnings
	cargo clippy $(WASM) --all-targets --features page,worker,gpu,relaxed-simd -- -D warnings
	cargo clippy $(WASM) --all-targets --features worker,files-worker -- -D warnings
	eslint --max-warnings 0 .
	tsc --project tsconfig.json && tsc --project tsconfig.workers.json
	stylelint "www/styles/*.css"
	shellcheck scripts/*.sh .ci/run
	$(PYTHON)/ruff check --no-cache . && $(PYTHON)/mypy --strict --cache-dir $(PLOTLINE_CACHE)/mypy benches

test-native:
	scripts/setup.sh rust
	cargo test --locked --release

test-wasm:
	scripts/setup.sh site browsers
	CHROMEDRIVER=$${CHROMEDRIVER:-chromedriver} cargo test $(WASM) --lib --features relaxed-simd

test-browser: dist cli
	scripts/setup.sh site browsers
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.js

bench: dist cli
	scripts/setup.sh site browsers python
	$(PYTHON)/python benches/peers.py build $(PLOTLINE_CACHE)/peers
	PYTHON=$(PYTHON)/python node benches/run.js $(PLOTLINE_CACHE)/peers

bench-scale: dist cli
	scripts/setup.sh site browsers
	node benches/scale.js

bench-gpu: dist
	scripts/setup.sh site browsers
	node benches/gpu.js

model:
	scripts/setup.sh rust
	cargo run --locked --release --bin train -- --data $(DATA) $(sort $(wildcard recipes/*.toml))

scores: cli
	target/release/plotline evaluate --backend cpu --json $(DATA)/pan/test_en.json $(DATA)/pan/test_es.json \
		$(DATA)/neither/test.jsonl data/written/test/held-out-topics.jsonl > target/scores.json
	mv target/scores.json models/scores.json
