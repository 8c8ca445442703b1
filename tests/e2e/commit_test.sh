#!/usr/bin/env bash
# A block keeps its findings and output to itself until it is committed. None may be lost or changed.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

committed() {
    run warpreel run --compiler clang --report report.json "$PROGRAMS/engine/committed.cu" -- "$1"
}

test_long_output_arrives_whole_and_in_block_order() {
    committed print
    expect_status 0
    expect_equal "$(tr -d ' ' <"$STDOUT")" "$(seq 0 5999)" 'the numbers printed'
}

test_a_finding_names_memory_that_the_block_has_since_freed() {
    committed free
    expect_status 1
    expect_stderr '(memory from malloc)[2]'
}

test_one_mistake_in_many_blocks_is_one_finding_that_counts_them_all() {
    committed race
    expect_status 1
    expect_json report.json '[.findings[] | [.kind, .count]]' '[["global-race",50]]'
}

run_tests "$@"
