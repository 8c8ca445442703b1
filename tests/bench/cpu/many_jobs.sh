#!/usr/bin/env bash
# The CPU engine on 2 and on 16 cores, where the machine has them, beside one job.
# usage: many_jobs.sh WARPREEL
# shellcheck source=tests/bench/cpu/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$(dirname "$0")" || exit
declare -A GOALS=([2]=1.7 [16]=8)
counts=()
for jobs in 2 16; do
    if ((jobs <= $(nproc))); then counts+=("$jobs"); else echo "Skipped $jobs jobs: too few cores."; fi
done

# scale KERNEL SIZE
scale() {
    local jobs alone
    rm -f "$scratch"/jobs-*
    for _ in 1 2 3; do
        for jobs in 1 "${counts[@]}"; do
            measure "$warpreel" "$1" "$2" --jobs "$jobs" >>"$scratch/jobs-$jobs"
            if ((jobs == 1)); then cp "$scratch/reel" "$scratch/first"; fi
            cmp "$scratch/first" "$scratch/reel"
        done
    done
    alone=$(median 2 "$scratch/jobs-1")
    for jobs in "${counts[@]}"; do
        goal "$1 of $2: $jobs jobs in $(median 2 "$scratch/jobs-$jobs") s, over one in $alone s" \
            "$(calculate "$alone / $(median 2 "$scratch/jobs-$jobs")" 2)" '>=' "${GOALS[$jobs]}"
        goal "  more peak MB, for each job" \
            "$(calculate "($(median 3 "$scratch/jobs-$jobs") - $(median 3 "$scratch/jobs-1")) / $jobs" 0)" \
            '<=' 32
    done
}

measure "$warpreel" scan 512 >/dev/null # compiles
echo "Speed of several jobs, compiled by $compiler. Wall seconds, medians of 3:"
scale scan $((1 << 26))
scale product 1024
finish
