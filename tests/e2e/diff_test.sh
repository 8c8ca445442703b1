#!/usr/bin/env bash
# `warpreel diff`.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# record NAME STRIDE THREADS LAUNCHES
record() {
    cat >copy.cu <<'END'
#include <stdlib.h>
__global__ void copy(int *data, int stride) {
    data[threadIdx.x * stride] = 1;
}
int main(int, char **words) {
    int *data;
    cudaMalloc(&data, 4096);
    for (int i = 0; i < atoi(words[3]); i++)
        copy<<<1, atoi(words[2])>>>(data, atoi(words[1]));
}
END
    warpreel run --quiet --compiler clang -o "$1.reel" copy.cu -- "${@:2}"
}

test_equal_runs_do_not_differ() {
    record one 1 32 2
    run warpreel diff one.reel one.reel
    expect_status 0
    expect_stdout 'No counter differs in 2 launches.'
}

test_counters_are_listed_by_launch_and_line() {
    record near 1 32 3
    record far 8 32 3
    run warpreel diff near.reel far.reel
    expect_status 1
    expect_stdout 'Launches 0 to 2, each: copy<<<1, 32>>>'
    expect_match "$STDOUT" '^  global_store.sectors +4 +32  \+700%'
    expect_stdout 'copy.cu:3  data[threadIdx.x * stride] = 1;'
    expect_match "$STDOUT" '^    global_store.sectors +4 +32 '
    expect_not_in "$STDOUT" requests
}

test_shapes_busy_threads_and_extra_launches_are_named() {
    record full 1 32 1
    record half 1 16 3
    run warpreel diff full.reel half.reel --memory
    expect_status 1
    expect_stdout 'copy<<<1, 32>>> against copy<<<1, 16>>>'
    expect_match "$STDOUT" 'busy threads in step 0 +32 +16'
    expect_stdout 'Only B goes on, for 2 launches.'
    expect_not_in "$STDOUT" lane_instructions
}

test_a_missing_reel_is_named() {
    run warpreel diff "$DATA/format-1.reel" nothing.reel
    expect_status 2
    expect_stderr nothing.reel
    run warpreel diff "$DATA/format-1.reel"
    expect_status 2
    expect_stderr 'name the two reels'
}

run_tests "$@"
