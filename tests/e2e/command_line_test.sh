#!/usr/bin/env bash
# The command line as a whole: help, version and usage mistakes.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

test_version_names_the_release() {
    run warpreel --version
    expect_status 0
    expect_match "$STDOUT" '^warpreel [0-9]+\.[0-9]+\.[0-9]+$'
}

test_no_command_shows_usage_and_fails() {
    run warpreel
    expect_status 2
    expect_stderr 'usage: warpreel COMMAND'
}

test_an_unknown_command_is_named() {
    run warpreel rn
    expect_status 2
    expect_stderr "unknown command 'rn'"
}

test_a_bare_file_suggests_its_command() {
    run warpreel scan.cu
    expect_status 2
    expect_stderr 'warpreel run scan.cu'
}

run_tests "$@"
