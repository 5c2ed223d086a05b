#!/usr/bin/env bash
# Builds jstage and races it against its peers: see docs/performance.md.
# The inputs and the results go to target/benchmark, and the chart to docs/performance.svg.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=target/benchmark

cargo build --release --locked
if [ ! -e "$folder/complete" ]; then
  python3 benches/corpus.py "$folder"
  python3 benches/shapes.py "$folder"
  touch "$folder/complete"
fi

race() {
  python3 benches/race.py "$folder" --bin target/release/jstage "${@:2}" | tee "$folder/$1.txt"
}
race stages --only '^(filter|transform|split|project)' --peers qj,jaq,jq
race programs --workloads benches/programs.tsv --peers qj
race totals --workloads benches/totals.tsv --peers qj,duckdb
race corpus-totals --workloads benches/corpus-totals.tsv --peers qj,duckdb
race shape-totals --workloads benches/shape-totals.tsv --peers qj,duckdb
race tables --workloads benches/tables.tsv --peers duckdb,mlr
race formats --only 'yaml|cbor|toml' --peers jaq,succinctly
race startup --only startup --peers qj,jaq,jq
benches/describe.sh target/release/jstage "$folder"/{telemetry,orders,events}.ndjson
python3 benches/cliffs.py target/release/jstage
python3 benches/chart.py "$folder/stages.txt" "$folder/totals.txt" > docs/performance.svg
