#!/usr/bin/env bash
# What grading costs: each lab's solution, and then a class on two cores. Run it from the top of the
# checkout. It fails if a goal is missed.
#
#   class.sh WARPREEL
set -euo pipefail
warpreel=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
missed=0

# judge WHAT FIGURE MOST
judge() {
    awk -v what="$1" -v figure="$2" -v most="$3" 'BEGIN {
        printf "%-52s %8.2f  goal: at most %g%s\n", what, figure, most, (figure <= most ? "" : "  MISSED")
        exit (figure > most) }' || missed=1
}

for lab in labs/*/; do
    lab=$(basename "$lab")
    env time -o "$work/time" -f '%U %S %M' "$warpreel" grade "labs/$lab" "solutions/$lab.cu" >/dev/null
    awk -v lab="$lab" '{ printf "%-20s %5.1f processor seconds %5d MB\n", lab, $1 + $2, $3 / 1024 }' \
        "$work/time"
done | tee "$work/labs"
judge 'the slowest solution, in processor seconds' "$(sort -k2 -n "$work/labs" | awk 'END { print $2 }')" 10
judge 'the largest process, in MB' "$(sort -k5 -n "$work/labs" | awk 'END { print $5 }')" 500

# Of every 25: the solution four times, and other right ones, wrong ones, the starter, one that does
# not compile, one that crashes and one that never ends.
kinds=(solutions/10-device-scan.cu{,,,} tests/labs/10-device-scan/right_*.cu{,,}
    tests/labs/10-device-scan/wrong_*.cu labs/10-device-scan/starter.cu "$work"/{broken,crash,endless}.cu)
sed 's/return value;/return value/' solutions/10-device-scan.cu >"$work/broken.cu"
echo 'void exclusive_scan(const int *in, int *out, int n) { out[0] = 0; }' >"$work/crash.cu"
sed 's/gap \*= 2/gap *= 1/' solutions/10-device-scan.cu >"$work/endless.cu"

# grade_class SIZE: sets $seconds and $kilobytes, the most that warpreel's own process held.
grade_class() {
    mkdir "$work/$1"
    for ((i = 0; i < $1; i++)); do
        { cat "${kinds[i % ${#kinds[@]}]}" && echo "// $i"; } >"$work/$1/student${i}_$((i + 1))_7_scan.cu"
    done
    local started=$SECONDS now
    "$warpreel" class labs/10-device-scan "$work/$1" -o "$work/graded-$1" --jobs 2 >"$work/said" 2>&1 &
    while now=$(awk '/VmHWM/ { print $2 }' "/proc/$!/status" 2>/dev/null) && [[ -n $now ]]; do
        kilobytes=$now
        sleep 0.2
    done
    seconds=$((SECONDS - started))
    grep -q " $1 graded now" "$work/said" || { cat "$work/said" >&2 && exit 2; }
    echo "$(grep 'graded now' "$work/said") $seconds s, $((kilobytes / 1024)) MB."
}

grade_class 25
small=$kilobytes
grade_class 300
judge 'a class of 300, in minutes' "$(awk "BEGIN { print $seconds / 60 }")" 10
judge 'its memory, over that of a class of 25' "$(awk "BEGIN { print $kilobytes / $small }")" 1.25
exit "$missed"
