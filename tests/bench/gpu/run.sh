#!/usr/bin/env bash
# What a recording costs on a GPU, beside compute-sanitizer. docs/gpu.md explains the figures.
# usage: run.sh WARPREEL
set -euo pipefail
export LC_ALL=C
warpreel=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$(dirname "$0")"
readonly GOAL=20 ROUNDS=9

"$warpreel" doctor | grep '^ok *GPU' || { "$warpreel" doctor && exit 2; }
nvcc -arch=compute_75 -code=compute_75 -lineinfo scan.cu -o "$scratch/scan"
times=$("$scratch/scan" $ROUNDS)
native=${times% *}

# row WHAT MILLISECONDS
row() {
    awk -v what="$1" -v time="$2" -v native="$native" \
        'BEGIN { printf "  %-58s %9.3f ms %8.1fx\n", what, time, time / native }'
}

ours() {
    "$warpreel" run --quiet --engine gpu --compiler nvcc "$@" scan.cu -- $ROUNDS
}

echo "A scan of 2^24 values, in five launches:"
row "the kernels, built by nvcc alone" "$native"
times=$(ours --no-trace)
row "the kernels, as --no-trace times them" "${times% *}"
row "the host's wait with --no-trace" "${times#* }"
# Launches that repeat would only be counted. Naming them makes each round a first recording.
mapfile -t named < <(seq -f '--record-launch=%g' 0 $((5 * ROUNDS - 1)))
times=$(ours "${named[@]}" --report "$scratch/report.json")
recorded=$(jq '[.launches | range(0; length; 5) as $first | .[$first:$first + 5]
    | map(.measured_ns + .recording_ns) | add / 1e6] | sort | .[length / 2 | floor]' \
    "$scratch/report.json")
row "the kernels, as a recording times them" "${times% *}"
row "the recording: save, run with probes, drain, restore, run" "$recorded"
row "the host's wait, which adds making the reel" "${times#* }"
times=$(ours)
row "the host's wait for a repeat, which is only counted" "${times#* }"
for tool in memcheck racecheck; do
    command -v compute-sanitizer >/dev/null ||
        { echo "  compute-sanitizer is not installed" && break; }
    times=$(compute-sanitizer --tool "$tool" --log-file "$scratch/log" "$scratch/scan" 3)
    row "the host's wait under compute-sanitizer's $tool" "${times#* }"
done

loaded=$(jq '.launches[-5].global_load.bytes' "$scratch/report.json")
[[ $loaded == $((4 << 24)) ]] || { echo "Not all blocks were counted: $loaded bytes." && exit 1; }
if awk "BEGIN { exit ($recorded > $GOAL * $native) }"; then
    echo "The goal, a recording within $GOAL times the kernels' time, is met."
else
    echo "The goal, a recording within $GOAL times the kernels' time, is MISSED." && exit 1
fi
