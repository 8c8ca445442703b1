#!/usr/bin/env bash
# Every program of the gallery prints the same on both engines, and counts the same accesses and
# busy threads, but for those that docs/gpu.md explains.
# COMPILER=clang chooses that over nvcc.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

COUNT_DIFFERENTLY=' particles_one_lock particles_cell_locks scan_look_back scan_thrust '
if [[ ${COMPILER:-} == clang ]] || ! command -v nvcc >/dev/null; then
    COUNT_DIFFERENTLY+='segmented_flat segmented_tree '
fi
PRINT_DIFFERENTLY=' timing_events timing_clock few_blocks occupancy softmax_passes softmax_online '

# Says what is wrong with one program, if anything.
compare_engines() {
    local name engine options=(--quiet --no-checks)
    name=$(basename "$1" .cu)
    [[ $name != two_devices ]] || options+=(--devices 2)
    [[ $name != matmul_pipelined ]] || options+=(-arch=sm_80)
    [[ -z ${COMPILER:-} ]] || options+=(--compiler "$COMPILER")
    for engine in cpu gpu; do
        "$WARPREEL" run --timeout 100 --engine "$engine" "${options[@]}" \
            -o "$name.$engine.reel" "$1" >"$name.$engine.txt" 2>"$name.errors" </dev/null ||
            [[ $name == reduce_racy ]] || echo "$name fails on the $engine: $(<"$name.errors")"
    done
    [[ $PRINT_DIFFERENTLY == *" $name "* ]] || diff "$name".{cpu,gpu}.txt | sed "s/^/$name: /"
    [[ $COUNT_DIFFERENTLY == *" $name "* ]] ||
        "$WARPREEL" diff --memory "$name".{cpu,gpu}.reel >"$name.diff" ||
        sed -n "4,9s/^/$name: /p" "$name.diff"
}

test_the_gallery_agrees_on_both_engines() {
    export -f compare_engines
    export COUNT_DIFFERENTLY PRINT_DIFFERENTLY
    # shellcheck disable=SC2016
    find "$ROOT/kernels" -name '*.cu' -not -path '*/tuned/*' -print0 |
        xargs -0 -n 1 -P "$(nproc)" bash -c 'compare_engines "$1"' compare >differences.txt
    [[ ! -s differences.txt ]] || fail "$(<differences.txt)"
    (($(find . -name '*.gpu.reel' | wc -l) > 70)) || fail "too few programs were run"
}

run_tests "$@"
