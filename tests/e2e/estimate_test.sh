#!/usr/bin/env bash
# The estimate of a launch's time: against an H100's measurements, and where the answer is known.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# estimates ARGUMENT...: leaves the launches in launches.json, by kernel.
estimates() {
    warpreel run --quiet --report run.json "$@" >/dev/null
    jq '[.launches[] | {key: .kernel, value: (.estimate + {span})}] | from_entries' run.json \
        >launches.json
}

# expect_kernels PREFIX CONDITION COUNT: it holds for all COUNT kernels whose names start so.
expect_kernels() {
    expect_json launches.json "[to_entries[] | select(.key | startswith(\"$1\"))] |
        [length, map(select(.value | ($2) | not).key)]" "[$3,[]]"
}

test_a_chain_of_blocks_is_long_and_a_look_back_is_not() {
    for compiler in $(compilers); do
        estimates --gpu h100 --compiler "$compiler" --no-checks "$PROGRAMS/estimate/waits.cu"
        # Each of 512 blocks needs at least one trip to L2, of about 150 ns, after the one before.
        expect_kernels chain_ '.span > 512 and .ns > 512 * 150 and .limited_by == "waits"' 6
        expect_kernels free_ '.span < 16 and .ns < 512 * 30' 4
        expect_kernels chain_ '.handovers == 511' 6
        expect_kernels free_ '.handovers <= 1' 4
        expect_kernels grid_barriers '.span < 64 and .ns < 20000' 1
        expect_json launches.json '.free_look_back.ns > 2 * .free_warp_look_back.ns' true
        expect_json launches.json '.jobs_queued.ns < 3 * .jobs_strided.ns' true
        expect_kernels jobs_ '.span < 32' 2
        [[ $compiler == clang || -n ${TEST_ALL:-} ]] || continue
        estimates --gpu h100 --compiler "$compiler" --no-checks -G "$PROGRAMS/estimate/waits.cu"
        expect_kernels chain_ '.span > 512' 6
        expect_kernels free_ '.span < 16' 4
    done
}

# One kernel for each bound that an H100 measured. `make bench-estimate` compares them all.
expect_near_h100() {
    local kernel=$1 bound=$2 ns l2 dram
    IFS=, read -r _ ns _ _ l2 _ dram _ < <(grep "^$kernel," "$DATA/hardware/times/families.csv")
    estimates --gpu h100 --compiler clang --no-checks \
        "$ROOT/tests/bench/estimate/families/timings.cu" -- "$kernel"
    expect_json launches.json ".$kernel.limited_by" "$bound"
    expect_kernels "$kernel" ".ns / $ns | . > 1 / 1.4 and . < 1.4" 1
    expect_kernels "$kernel" ".l2_read_sectors / $l2 | . > 0.75 and . < 1.25" 1
    expect_kernels "$kernel" ".dram_read_bytes / $dram | . > 0.75 and . < 1.25" 1
}
for pair in copy_vector:dram copy_few_blocks:latency copy_small_blocks:blocks transpose_naive:l2 \
    transpose_tiled:l1 histogram_global:atomics arithmetic_double:fp64 latency_many_warps:dram; do
    add_case "${pair%:*}_is_near_the_h100" expect_near_h100 "${pair%:*}" "${pair#*:}"
done

write_saxpy() {
    cat >saxpy.cu <<'END'
#include <cstdio>
enum { N = 1 << 18 };
__global__ void saxpy(float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];
}
int main() {
    float *x, *y, ms;
    cudaMalloc(&x, N * 4), cudaMalloc(&y, N * 4);
    cudaMemset(x, 0, N * 4), cudaMemset(y, 0, N * 4);
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start);
    saxpy<<<N / 256, 256>>>(2, x, y);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    printf("%.0f\n", ms * 1e6);
}
END
}

test_traffic_and_operations_are_those_worked_out_by_hand() {
    write_saxpy
    estimates --compiler clang saxpy.cu
    expect_json launches.json '.saxpy | [.flops, .l2_read_sectors, .dram_read_bytes, .occupancy]' \
        "[$((2 << 18)),$((2 * 4 << 18 >> 5)),$((2 * 4 << 18)),1]"
}

test_the_estimate_drives_the_timeline_and_events() {
    write_saxpy
    run warpreel run --quiet --compiler clang --report run.json saxpy.cu
    local ns
    ns=$(jq '.launches[0].estimate.ns' run.json)
    expect_json run.json '.operations[] | select(.kind == "launch") | .end_ns - .start_ns' "$ns"
    (($(<"$STDOUT") >= ns - 1 && $(<"$STDOUT") < ns + 3000)) || fail "events say $(<"$STDOUT") of $ns"
}

test_dependent_instructions_and_loads_each_take_their_latency() {
    cat >chains.cu <<'END'
__global__ void arithmetic(float *a, int n) {
    float x = *a;
    for (int i = 0; i < n; i++) x = x * x + 0.1f;
    *a = x;
}
__global__ void loads(int *next, int *other, int n) {
    int at = 0, sum = 0;
    for (int i = 0; i < n; i++) at = next[at], sum += other[i % 8];
    *next = at + sum;
}
int main() {
    int *zeros;
    cudaMalloc(&zeros, 64), cudaMemset(zeros, 0, 64);
    loads<<<1, 1>>>(zeros, zeros + 8, 10000);
    arithmetic<<<1, 1>>>((float *)zeros, 10000);
}
END
    for compiler in $(compilers); do
        estimates --compiler "$compiler" chains.cu
        # At 2 GHz, a multiply-add takes 4 cycles and a hit in L1 about 40.
        expect_kernels arithmetic '.ns > 10000 * 2 and .ns < 10000 * 4' 1
        expect_kernels loads '.ns > 10000 * 20 and .ns < 10000 * 50' 1
    done
}

test_checks_and_recording_do_not_change_the_estimate() {
    estimates --compiler clang "$ROOT/kernels/scan/scan_look_back.cu" -- 20000
    mv launches.json checked.json
    estimates --compiler clang --no-checks --budget 1 "$ROOT/kernels/scan/scan_look_back.cu" -- 20000
    cmp checked.json launches.json || fail "the estimates differ"
}

run_tests "$@"
