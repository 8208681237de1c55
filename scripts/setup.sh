#!/usr/bin/env bash
# Installs what a `make` target lacks: setup.sh rust|site|browsers|python...
# Tools go under $PLOTLINE_CACHE, which the Makefile puts on PATH. Only browsers and linters come from the system.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${PLOTLINE_CACHE:?run this through make}

has() { command -v "$1" >/dev/null; }
fail() { echo "setup: $1" >&2; exit 1; }

from_conda() {
  has micromamba || return 1
  local verb=create
  [ -d "$cache/toolchain/conda-meta" ] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$cache/toolchain" --override-channels --channel conda-forge "$@" && hash -r
}

from_system() {
  has apt-get || fail "install these with your package manager: $*"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

from_crates() {
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off cargo install --locked --root "$cache/tools" "$1"
}

rust() {
  has cargo || fail "install Rust 1.100 or later with rustup"
}

site() {
  rust
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] || rustup target add wasm32-unknown-unknown
  # Where wasm-opt is missing, Trunk downloads it.
  has wasm-opt || from_conda binaryen=121 || true
  has trunk || from_conda trunk=0.21.14 || from_crates trunk@0.21.14
  local bindgen
  bindgen=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen" ] || from_crates "wasm-bindgen-cli@$bindgen"
  has npm || from_conda nodejs=26 || fail "install Node.js 26 or later"
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --ignore-scripts
}

browsers() {
  local missing=()
  has "${CHROMIUM:-chromium}" || missing+=(chromium fonts-dejavu-core)
  has "${CHROMEDRIVER:-chromedriver}" || missing+=(chromium-driver)
  has "${FIREFOX:-firefox-esr}" || missing+=(firefox-esr)
  has shellcheck || missing+=(shellcheck)
  [ ${#missing[@]} = 0 ] || from_system "${missing[@]}"
}

python() {
  cmp -s benches/requirements.txt "$cache/python/requirements.txt" && return
  python3 -m venv "$cache/python"
  "$cache/python/bin/pip" install --quiet --requirement benches/requirements.txt
  cp benches/requirements.txt "$cache/python/"
}

for part in "$@"; do
  case $part in
    rust | site | browsers | python) "$part" ;;
    *) fail "unknown part: $part" ;;
  esac
done
