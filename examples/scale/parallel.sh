#!/bin/sh
# Runs jstage on parts of one NDJSON file with GNU parallel: parallel.sh FILE MODE PROGRAM
# To spread the parts over machines that have jstage, add --sshlogin HOST,HOST to parallel.
set -eu
file=$1
shift
exec parallel --pipepart --arg-file "$file" --block "${BLOCK:-64M}" --keep-order --quote jstage "$@" --threads 1
