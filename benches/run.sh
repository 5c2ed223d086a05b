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
streams='^(filter|transform|split|project)'
race streams --only "$streams" --peers qj --runs 9
race slower-peers --only "$streams" --peers jq,jaq --runs 1 --no-check
race compact --only "$streams" --peers qj --as-jq compact
race indented --only "$streams" --peers qj --as-jq indented
race programs --workloads benches/programs.tsv --peers qj
for totals in totals more-totals untuned-totals; do
  race "$totals" --workloads "benches/$totals.tsv" --peers qj,duckdb
done
race tables --workloads benches/tables.tsv --peers duckdb,mlr
race formats --only 'yaml|cbor|toml' --peers jaq,succinctly
race startup --only startup --peers qj,jaq,jq
python3 benches/edits.py target/release/jstage "$folder" | tee "$folder/edits.txt"
python3 benches/scale.py target/release/jstage "$folder" | tee "$folder/scale.txt"
benches/describe.sh target/release/jstage "$folder"/{telemetry,orders,events}.ndjson
python3 benches/cliffs.py target/release/jstage
python3 benches/chart.py "$folder/streams.txt" "$folder/totals.txt" > docs/performance.svg
