#!/usr/bin/env bash
# Random kernels give the same output, report and reel with any number of jobs.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/jobs.sh
source "$ROOT/tests/e2e/jobs.sh"

compare() {
    trace_with_one_job "$@"
    case $3 in
    out_of_bounds) expect_in one/report.json '"out-of-bounds"' ;;
    assertion) expect_in one/output cudaErrorAssert ;;
    endless_loop | deadlock) expect_in one/report.json '"hang"' ;;
    esac
    expect_same_as_one_job "$@"
    expect_same_under_stress "$@"
}

add_seeded_cases compare <<'END'
that_end_well well
with_a_fault out_of_bounds
with_an_assertion assertion
with_an_endless_loop endless_loop
with_a_deadlock deadlock
with_chosen_blocks well --record-block 3 --record-block 10
that_keep_going strays --keep-going
that_keep_going_on_a_large_gpu strays --keep-going --gpu h100
that_keep_going_after_a_fault out_of_bounds --keep-going
in_a_sample well --sample 10
without_checks well --no-checks
without_checks_and_with_a_fault out_of_bounds --no-checks
without_checks_and_with_chosen_blocks well --no-checks --record-block 7
END

# A race is never judged ahead of a block's turn, whatever the timing.
test_blocks_that_race_are_run_again() {
    WARPREEL_STRESS_JOBS=1 trace many 0 0 well --jobs 2
    expect_in many/report.json '"global-race"'
    expect_match "$STDERR" '^stress: .* [1-9][0-9]* batches ran again'
}

run_tests "$@"
