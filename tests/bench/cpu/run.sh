#!/usr/bin/env bash
# The CPU engine beside Oclgrind, and against its own goals. docs/speed.md explains the figures.
# usage: run.sh WARPREEL PEER
set -euo pipefail
export LC_ALL=C
warpreel=$(realpath "$1") peer=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$(dirname "$0")"
missed=0

calculate() {
    awk "BEGIN { printf \"%.${2:-3}f\", $1 }"
}

# ours KERNEL SIZE [OPTION...]: the whole command's CPU seconds, its peak and its reel in megabytes.
ours() {
    env time -f '%U %S %M' -o "$scratch/usage" "$warpreel" run --quiet --compiler "$compiler" \
        -o "$scratch/reel" "${@:3}" workloads.cu -- "$1" "$2"
    awk -v reel="$(wc -c <"$scratch/reel")" '{ print $1 + $2, $3 / 1024, reel / 1048576 }' \
        "$scratch/usage"
}

# shellcheck disable=SC2317 # median_of_three calls it
theirs() {
    oclgrind --data-races --num-threads 1 "$peer" "$1" "$2"
}

median_of_three() {
    for _ in 1 2 3; do "$@"; done | sort -g | sed -n 2p
}

# goal WHAT VALUE OPERATOR BOUND
goal() {
    local verdict=met
    [[ $(calculate "($2 $3 $4)" 0) == 1 ]] || verdict=MISSED missed=1
    printf '  %-58s %9s   goal %2s %-6s %s\n' "$1" "$2" "$3" "$4" "$verdict"
}

# compare KERNEL OUR_SIZE THEIR_SIZE POWER: the work grows as the size to that power.
compare() {
    local usage seconds unchecked peer_seconds
    peer_seconds=$(median_of_three theirs "$1" "$3")
    usage=$(median_of_three ours "$1" "$2" --no-checks)
    unchecked=${usage%% *}
    usage=$(median_of_three ours "$1" "$2")
    seconds=${usage%% *}
    ratio=$(calculate "($2 / $3) ^ $4 * $peer_seconds / $seconds" 0)
    printf '  %-8s %9s %9.2f %12.2f %11s %9.2f %8s\n' \
        "$1" "$2" "$seconds" "$unchecked" "$3" "$peer_seconds" "${ratio}x"
}

check_growth() {
    local small large seconds megabytes reel
    small=$(median_of_three ours scan $((1 << 22)))
    large=$(ours scan $((10 << 22)))
    read -r seconds megabytes reel <<<"$large"
    goal "time at ten times the size, over that at 2^22" \
        "$(calculate "$seconds / ${small%% *}" 1)" '<=' 13
    goal "peak MB at ten times the size, with 320 MB on the device" \
        "$(calculate "$megabytes" 0)" '<=' $((8 * 320 + 200))
    goal "MB of its reel" "$(calculate "$reel" 2)" '<' 64
}

grep -m1 'model name' /proc/cpuinfo | sed 's/.*: //' || true
for compiler in clang $(! command -v nvcc >/dev/null || echo nvcc); do
    ours scan 512 >/dev/null # compiles
    echo
    echo "Compiled by $compiler. CPU seconds, median of 3:"
    printf '  %-8s %9s %9s %12s %11s %9s %8s\n' \
        kernel size warpreel --no-checks "peer's size" Oclgrind speed
    compare stream $((1 << 24)) $((1 << 18)) 1
    compare product 512 64 3
    compare scan $((1 << 22)) $((1 << 15)) 1
    goal "the scan's elements per CPU second, over Oclgrind's" "$ratio" '>=' 100
    check_growth
done
exit "$missed"
