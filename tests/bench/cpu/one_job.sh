#!/usr/bin/env bash
# One job of the CPU engine, beside Oclgrind and the last release.
# usage: one_job.sh WARPREEL RELEASED PEER
released=$(realpath "$2") peer=$(realpath "$3")
# shellcheck source=tests/bench/cpu/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$(dirname "$0")" || exit

ours() {
    measure "$warpreel" "$1" "$2" --jobs 1
}

# race KERNEL SIZE COMMAND...: runs ours and the command in turn, so that both meet the same load.
race() {
    : >"$scratch/ours"
    : >"$scratch/theirs"
    for _ in 1 2 3 4 5; do
        ours "$1" "$2" >>"$scratch/ours"
        "${@:3}" >>"$scratch/theirs"
    done
    seconds=$(median 1 "$scratch/ours") their_seconds=$(median 1 "$scratch/theirs")
}

# beside_oclgrind KERNEL OUR_SIZE THEIR_SIZE POWER GOAL: the work grows as the size to that power.
beside_oclgrind() {
    race "$1" "$2" oclgrind --data-races --num-threads 1 "$peer" "$1" "$3"
    goal "$1 of $2 in $seconds s, over Oclgrind's of $3 in $their_seconds s" \
        "$(calculate "($2 / $3) ^ $4 * $their_seconds / $seconds" 0)" '>=' "$5"
}

# beside_release KERNEL SIZE
beside_release() {
    race "$1" "$2" measure "$released" "$1" "$2"
    goal "$1 of $2 in $seconds s, over the release's in $their_seconds s" \
        "$(calculate "$their_seconds / $seconds" 2)" '>=' 1.5
}

for compiler in clang $(! command -v nvcc >/dev/null || echo nvcc); do
    ours scan 512 >/dev/null # these two compile
    measure "$released" scan 512 >/dev/null
    echo "Speed of one job, compiled by $compiler. CPU seconds, medians of 5:"
    beside_oclgrind stream $((1 << 24)) $((1 << 18)) 1 200
    beside_oclgrind product 512 64 3 250
    beside_release gather $((1 << 22))
    beside_release histogram $((1 << 22))
    beside_oclgrind scan $((1 << 22)) $((1 << 15)) 1 250
    read -r large _ megabytes reel < <(ours scan $((10 << 22)))
    goal "the scan's time at ten times the size" "$(calculate "$large / $seconds" 1)" '<=' 13
    goal "its peak MB, with 320 MB on the device" "$(calculate "$megabytes" 0)" \
        '<=' $((8 * 320 + 200 + 32))
    goal "MB of its reel" "$(calculate "$reel" 2)" '<' 64
done
finish
