#!/usr/bin/env bash
# Runs the programs of teaching.txt, as built with stopwatch.cu in the folder given.
set -eu -o pipefail

printf '%-22s %10s %9s\n' '' size 'ms'
while read -r program size; do
    [[ $program == '#' ]] && continue
    output=$("$1/$program" "$size") || { echo "$program failed: $output" >&2 && exit 1; }
    printf '%-22s %10d %9s\n' "$(basename "$program" | tr _ -)" "$size" "${output##*$'\n'}"
done <"$(dirname "$0")/teaching.txt"
