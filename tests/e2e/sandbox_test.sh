#!/usr/bin/env bash
# The sandbox's main guards, each beside an unconfined run.
# tests/slow/sandbox_test.sh has the rest.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/sandbox.sh
source "$ROOT/tests/e2e/sandbox.sh"

test_a_program_computes_and_reaches_nothing_else() {
    need_whole_isolation
    make_secret
    # shellcheck disable=SC2119
    expect_nothing_in_reach
}

test_a_secret_cannot_be_included() {
    need_whole_isolation
    make_secret
    expect_unreadable_by include
}

test_a_weakness_is_named() {
    need_whole_isolation
    make_secret
    run confined --weakness "$OPEN" "$ROOT/grader"
    expect_status 0
    run confined --weakness "$OPEN" /usr/include/stdio.h
    expect_status "$WEAK"
    expect_stdout "could read /usr/include/stdio.h"
    without "$NO_LANDLOCK,ptrace"
    run confined --weakness "$OPEN"
    expect_status "$WEAK"
    expect_stdout 'neither Landlock nor ptrace'
    without seccomp
    run confined --weakness
    expect_status "$WEAK"
    expect_stdout 'could use the network'
}

run_tests "$@"
