#!/bin/sh
# Times `describe` beside DuckDB's SUMMARIZE, with peak memory: describe.sh BINARY FILE...
set -eu
binary=$1
shift

best_of_five() {
    name=$1
    shift
    for _ in 1 2 3 4 5; do
        /usr/bin/time -f "%e s, %U s of CPU, %M KB: $name" "$@" 2>&1 >/dev/null
    done | sort -n | head -n 1
}

for file; do
    best_of_five "describe $file" "$binary" describe "$file"
    best_of_five "describe --values $file" "$binary" describe --values "$file"
    best_of_five "SUMMARIZE $file" env FILE="$file" duckdb -c "SUMMARIZE FROM read_json(getenv('FILE'))"
done
