#!/usr/bin/env bash
# Random kernels on several jobs, under ThreadSanitizer.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/jobs.sh
source "$ROOT/tests/e2e/jobs.sh"

export TSAN_OPTIONS='halt_on_error=1 exitcode=66'

compare() {
    expect_exists "$WARPREEL-threads"
    "$WARPREEL-threads" --version || skip 'ThreadSanitizer does not start on this system'
    trace_with_one_job "$@"
    WARPREEL=$WARPREEL-threads expect_same_under_stress "$@"
}

add_seeded_cases compare <<'END'
with_a_fault out_of_bounds
with_an_endless_loop endless_loop
that_keep_going strays --keep-going
END

run_tests "$@"
