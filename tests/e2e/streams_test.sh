#!/usr/bin/env bash
# Races between streams, and with the host.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

trace() {
    run warpreel_from_root run --compiler "$COMPILER" --devices 2 --report "$PWD/out.json" \
        -o "$PWD/out.reel" "$@"
}

expect_findings() {
    expect_json out.json '[.findings[] | "\(.severity) \(.kind)"] | join(", ")' "$1"
}

# Each row has a case of the program, its finding, and some of that finding's words.
check_cases() {
    local name severity kind words
    while read -r name severity kind words; do
        trace "$PROGRAMS/order/cases.cu" -- "$name"
        expect_findings "$severity $kind"
        expect_in out.json "$words"
        trace "$PROGRAMS/order/cases.cu" -- "$name" fixed
        expect_status 0
        expect_findings ''
    done <<'ROWS'
two_kernels error stream-race out[0] to out[255]
same_value warning stream-race same value
interleaved error stream-race some of out[
atomics error stream-race atomically updates
columns error stream-race some of bytes 28 to 991
symbol error stream-race factor
texture error stream-race the kernel fetch reads
cached_launch error stream-race the kernel look reads
wait_before_record error stream-race before cudaEventRecord
record_too_early error stream-race recorded too early
system_atomics error stream-race Host code writes total[0] (as the kernel names it)
through_default_stream error stream-race cudaStreamWaitEvent on stream 2
query error stream-race the kernel put writes in stream 1
memset_returns_at_once error stream-race cudaStreamNonBlocking
staged_upload warning stream-race pageable
free_waits error stream-race in stream 3
free_in_stream error stream-race cudaFreeAsync
allocate_in_stream error stream-race cudaMallocAsync
peer error stream-race of device 1
registered error stream-race pinned host memory
registered_source error stream-race Host code writes byte 10000
registered_small error stream-race before this call
managed_variable error global-race answer
prefetch error stream-race in stream 1
threads error stream-race per-thread default stream
longer_stream error global-race Host code reads out[3]
same_page error global-race Host code reads out[127]
input_rewritten error stream-race Host code writes in[5]
polled_flag error global-race Host code reads out[1]
host_function_reads error global-race the copy writes in stream 1
host_function_writes warning stream-race the host function writes
host_function_signals error global-race cudaStreamSynchronize on stream 1
file_into_source error stream-race the copy reads in stream 1
many_launches error stream-race in stream 2
ROWS
}
add_compiler_cases cases each_missing_wait_is_found_and_each_fix_is_clean check_cases

check_per_thread() {
    local program=$PROGRAMS/order/per_thread.cu
    trace "$program"
    expect_stdout 'stream 0 is legacy'
    expect_findings ''
    trace --default-stream per-thread "$program"
    expect_stdout 'stream 0 is per-thread'
    expect_findings 'error stream-race, error global-race'
    trace --no-checks -DCUDA_API_PER_THREAD_DEFAULT_STREAM "$program"
    expect_stdout 'stream 0 is per-thread'
    expect_findings ''
}
add_compiler_cases per_thread a_per_thread_default_stream_waits_for_no_other check_per_thread

run_tests "$@"
