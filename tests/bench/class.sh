#!/usr/bin/env bash
# What grading costs: each lab's solution, a small class beside the last release, and a whole class
# on two cores.
#
#   class.sh WARPREEL RELEASED SIZE
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
size=$3
readonly GOAL_SIZE=300 GOAL_MINUTES=5

for lab in labs/*/; do
    lab=$(basename "$lab")
    seconds=$(timed current grade "labs/$lab" "solutions/$lab.cu")
    printf '%-20s %5.1f CPU seconds %5d MB\n' "$lab" "$seconds" \
        $(($(cut -d ' ' -f 3 "$work/time") / 1024))
done | tee "$work/labs"
judge 'the slowest solution, in CPU seconds' \
    "$(sort -k2 -n "$work/labs" | awk 'END { print $2 }')" 10
judge 'the largest process, in MB' "$(sort -k5 -n "$work/labs" | awk 'END { print $5 }')" 500

# Of every 26: the solution four times, and other right ones, wrong ones, the starter, one that does
# not compile, one that crashes and one that never ends.
kinds=(solutions/10-device-scan.cu{,,,} tests/labs/10-device-scan/right_*.cu{,}
    tests/labs/10-device-scan/wrong_*.cu labs/10-device-scan/starter.cu
    "$work"/{broken,crash,endless}.cu)
sed 's/return value;/return value/' solutions/10-device-scan.cu >"$work/broken.cu"
echo 'void exclusive_scan(const int *in, int *out, int n) { out[0] = 0; }' >"$work/crash.cu"
sed 's/gap \*= 2/gap *= 1/' solutions/10-device-scan.cu >"$work/endless.cu"

# The last release cannot read today's rubric, so each build grades its own version of the lab.
declare -A LABS=([current]=labs [released]=tests/data/released/labs)

# grade_class BUILD SIZE: starts with an empty cache. Sets $cpu_seconds, $wall_seconds, and
# $kilobytes, the most that warpreel's own process held.
grade_class() {
    local folder=$work/$1-$2 started=$SECONDS i now grader
    mkdir "$folder"
    for ((i = 0; i < $2; i++)); do
        { cat "${kinds[i % ${#kinds[@]}]}" && echo "// $i"; } \
            >"$folder/student${i}_$((i + 1))_7_scan.cu"
    done
    # The shell notes its process id, and then becomes warpreel.
    # shellcheck disable=SC2016
    XDG_CACHE_HOME=$folder-cache env time -o "$work/time" -f '%U %S' \
        sh -c 'echo $$ >"$0" && exec "$@"' "$folder.pid" "${BUILDS[$1]}" class \
        "${LABS[$1]}/10-device-scan" "$folder" -o "$folder-graded" --jobs 2 >"$work/output" 2>&1 &
    until [[ -s $folder.pid ]]; do sleep 0.05; done
    grader=$(<"$folder.pid")
    while now=$(awk '/VmHWM/ { print $2 }' "/proc/$grader/status" 2>/dev/null) && [[ -n $now ]]; do
        kilobytes=$now
        sleep 0.2
    done
    wait
    wall_seconds=$((SECONDS - started))
    cpu_seconds=$(awk 'END { print $1 + $2 }' "$work/time")
    grep -q " $2 graded now" "$work/output" || { cat "$work/output" >&2 && exit 2; }
    echo "$1: $(grep 'graded now' "$work/output") $wall_seconds s, $((kilobytes / 1024)) MB."
}

small=$((size < ${#kinds[@]} ? size : ${#kinds[@]}))
grade_class released "$small"
released_seconds=$cpu_seconds
grade_class current "$small"
judge_ratio "a class of $small, in CPU time" "$cpu_seconds" "$released_seconds"
if ((size > small)); then
    small_kilobytes=$kilobytes
    grade_class current "$size"
    judge "the memory for a class of $size, over that for $small" \
        "$(awk "BEGIN { print $kilobytes / $small_kilobytes }")" 1.25
fi
judge "a class of $size, in CPU seconds" "$cpu_seconds"
judge "a class of $size, in minutes on two cores" "$(awk "BEGIN { print $wall_seconds / 60 }")" \
    "$( ((size != GOAL_SIZE)) || echo "$GOAL_MINUTES")"
finish
