#!/usr/bin/env bash
# Fuzzes one target of targets.rs: run.sh TARGET [SECONDS]. It needs a C++ compiler, for libFuzzer.
# The corpus and any findings go to target/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."

coverage=(inline-8bit-counters pc-table trace-compares)
export RUSTFLAGS="-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}"
export CARGO_PROFILE_DEV_OPT_LEVEL=1
host=$(rustc --print host-tuple)
cargo build --features fuzzing --example libfuzzer --target "$host" --target-dir target/fuzz
program=$PWD/target/fuzz/$host/debug/examples/libfuzzer

mkdir -p "target/fuzz/$1/corpus"
cd "target/fuzz/$1"
FUZZ_TARGET=$1 exec "$program" corpus -max_total_time="${2:-600}" -max_len=400 -timeout=60 -rss_limit_mb=8000
