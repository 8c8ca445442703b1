#!/usr/bin/env bash
# The counters that no hardware has, against values derived from the source.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

# expect_kernel NAME FILTER EXPECTED: with each compiler.
expect_kernel() {
    for compiler in $(compilers); do
        once "$compiler" warpreel run --quiet --compiler "$compiler" \
            --report "$SHARED/$compiler.json" "$PROGRAMS/engine/counted.cu"
        expect_json "$SHARED/$compiler.json" ".launches[] | select(.kernel == \"$1\") | $2" "$3"
    done
}

# A load, five shuffles and a store for 32 lanes. The adds are 31 + 30 + 28 + 24 + 16.
test_a_shuffle_is_work_and_a_round_and_an_unused_sum_is_no_combine() {
    expect_kernel warp_scan '[.work, .span, .combines, .steps[0].rounds]' '[224,7,129,5]'
}

# The longer warp makes 3 stores before the barrier, and the other makes 2 after it.
test_a_barrier_raises_each_warps_span_to_the_longest() {
    expect_kernel uneven_warps '[.work, .span, .divergent_branches]' '[224,5,0]'
}

# One store, the first poll, and the poll that sees the change.
test_a_repeated_poll_counts_once() {
    expect_kernel waits_for_later_block '[.work, .span, .global_load.requests > 2]' '[3,2,true]'
}

test_an_index_and_a_constant_make_no_combine() {
    expect_kernel gathers '[.work, .combines, .lane_utilization, .steps[0].busy]' '[24,0,0.25,8]'
}

test_tangled_control_flow_gives_the_hosts_results_and_reconverges() {
    for compiler in $(compilers); do
        run warpreel run --compiler "$compiler" --report report.json "$PROGRAMS/engine/control.cu"
        expect_status 0
        expect_stdout ok
        expect_json report.json \
            '.launches[0] | [.global_store.requests, .divergent_branches > 20]' '[8,true]'
    done
}

test_a_launch_is_reused_only_when_it_would_repeat_exactly() {
    run warpreel run --compiler clang --report report.json "$PROGRAMS/engine/repeated.cu"
    expect_status 0
    expect_equal "$(paste -sd' ' "$STDOUT")" '2 6 10 14 0 3 said said said' output
    expect_json report.json \
        '[.launches[] | select(.kernel == "heavy") | .work] | [length, unique]' '[2000,[8388608]]'
}

test_two_runs_give_the_same_reel() {
    for reel in one other; do
        warpreel run --compiler clang -o "$reel.reel" "$PROGRAMS/mistakes/ok_spin_lock.cu"
    done
    cmp one.reel other.reel
}

run_tests "$@"
