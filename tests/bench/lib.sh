# shellcheck shell=bash
# What the benchmarks that compare warpreel with its last release share. They take the paths of the
# two programs, run from the top of the checkout, and fail if a goal is missed.
set -euo pipefail
declare -A BUILDS=([current]=$(realpath "$1") [released]=$(realpath "$2"))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
missed=0

# judge WHAT FIGURE [MOST]
judge() {
    awk -v what="$1" -v figure="$2" -v most="${3:-}" 'BEGIN {
        missed = most != "" && figure > most
        goal = most == "" ? "" : "  goal: at most " most
        printf "%-72s %7.2f%s%s\n", what, figure, goal, (missed ? "  MISSED" : "")
        exit missed }' || missed=1
}

# judge_ratio WHAT CURRENT_SECONDS RELEASED_SECONDS [MOST]
judge_ratio() {
    judge "$1: $2 s over $3 s" "$(awk "BEGIN { print $2 / $3 }")" "${4:-}"
}

# timed BUILD WORD...: runs that build with a cache of its own, and prints the CPU seconds that it
# and its descendants took. What it printed is left in $work/output. It must end with the exit
# status $STATUS, or 0.
timed() {
    local status=0
    XDG_CACHE_HOME=$work/cache-$1 env time -o "$work/time" -f '%U %S %M' "${BUILDS[$1]}" "${@:2}" \
        >"$work/output" 2>&1 || status=$?
    ((status == ${STATUS:-0})) || { cat "$work/output" >&2 && exit 2; }
    awk 'END { printf "%.2f\n", $1 + $2 }' "$work/time"
}

finish() {
    exit "$missed"
}
