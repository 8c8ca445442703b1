#!/usr/bin/env bash
# Feedback on a missed total: how far off it is, what bounds it, and the line to blame.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# Writes mine.cu: a right kernel on lines 1 to 4, and then standard input.
answer() {
    cat >mine.cu <<'EOF'
__global__ void square_each(const int *in, int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i] * in[i];
}
EOF
    cat >>mine.cu
}

# grade_on COUNT: grades mine.cu against a target for that count which nothing meets.
grade_on() {
    cp -r "$SQUARES_2" .
    jq --arg count "$1" '.cases |= [last] | .criteria = [{name: "Cost", points: 1, kind: "total",
        cases: ["large"], count: $count, full: 0.5, zero: 1}]' \
        "$SQUARES_2/rubric.json" >squares/rubric.json
    grade_json ./squares mine.cu
}

# expect_feedback INDEX PATTERN: wherever its lines break.
expect_feedback() {
    jq -r ".criteria[$1].feedback" "$STDOUT" | tr -s ' \n' ' ' >feedback.txt
    expect_match feedback.txt "$2"
}

test_time_names_the_slowest_launch_its_bound_and_its_line() {
    answer <<'EOF'
__global__ void count(float *total) {
    atomicAdd(total, 1.0f);
}
void squares(const int *in, int *out, int n) {
    float *total;
    cudaMalloc(&total, 4);
    cudaMemset(total, 0, 4);
    square_each<<<256, 256>>>(in, out, n);
    count<<<n / 64 + 1, 256>>>(total);
}
EOF
    grade_json "$SQUARES_2" mine.cu --keep kept
    expect_json "$STDOUT" '.criteria[2] | [.score, .reference, .figure > 5, .location.line]' \
        '[0,0.0742,true,6]'
    expect_feedback 2 "times the solution's time.* us, and the solution about (4\.[789]|5\.0) us"
    expect_feedback 2 'largest part is count<<<.*limited by global atomics.*Try this'
    expect_json "$STDOUT" '.view | endswith(" --view time --launch 1")' true
    expect_json "$STDOUT" '.criteria[3] | has("reference")' false
    grade_on atomic_time
    expect_json "$STDOUT" '.criteria[0].location.line' 6
}

test_time_adds_up_the_launches_or_copies_of_a_line() {
    answer <<'EOF'
void squares(const int *in, int *out, int n) {
    for (int i = 0; i < 20; i++)
        square_each<<<1, 32>>>(in, out, n > 0);
    square_each<<<256, 256>>>(in, out, n);
    void *host, *device;
    cudaMallocHost(&host, 1 << 20);
    cudaMalloc(&device, 1 << 20);
    memset(host, 0, 1 << 20);
    for (int i = 0; i < 3; i++)
        cudaMemcpy(device, host, 1 << 20, cudaMemcpyHostToDevice);
}
EOF
    grade_on time
    expect_feedback 0 '3 copies to device: .* for 3.0 MiB.*none of that is saved'
    expect_json "$STDOUT" '.criteria[0].location.line' 14
    grade_on kernel_time
    expect_feedback 0 '20 launches of square_each: .*limited by launch overhead'
    expect_json "$STDOUT" '.criteria[0].location.line' 7
}

test_each_other_total_blames_its_own_line() {
    local count line
    answer <<'EOF'
__global__ void extras(const int *pinned, int *flags, int *spread) {
    int sum = pinned[threadIdx.x];
    while (blockIdx.x > 0 && threadIdx.x == 0 && !atomicAdd(&flags[blockIdx.x - 1], 0)) {}
    for (int i = 0; i < 8; i++)
        spread[((blockIdx.x * 8 + i) * 32 + threadIdx.x) * 8] = sum;
    if (threadIdx.x == 0)
        atomicExch(&flags[blockIdx.x], 1);
}
void squares(const int *in, int *out, int n) {
    int *pinned, *flags, *spread;
    cudaMallocHost(&pinned, 128);
    memset(pinned, 0, 128);
    cudaMalloc(&flags, 256);
    cudaMemset(flags, 0, 256);
    cudaMalloc(&spread, 1 << 19);
    square_each<<<4, 1024>>>(in, out, n);
    extras<<<64, 32>>>(pinned, flags, spread);
}
EOF
    while read -r count line; do
        grade_on "$count"
        expect_json "$STDOUT" "[\"$count\", .criteria[0].location.line]" "[\"$count\",$line]"
        expect_feedback 0 'times the target.* with [0-9]+% of the count'
    done <<'EOF'
read_bytes 3
written_bytes 9
mapped_bytes 6
block_bytes 20
handovers 7
span 7
EOF
}

test_a_chain_outside_block_0_is_blamed_on_its_launch() {
    answer <<'EOF'
__global__ void walk(volatile int *cell) {
    for (int i = 0; blockIdx.x == 1 && i < 5000; i++)
        *cell = i;
}
void squares(const int *in, int *out, int n) {
    int *cell;
    cudaMalloc(&cell, 4);
    square_each<<<256, 256>>>(in, out, n);
    walk<<<2, 1>>>(cell);
}
EOF
    grade_on span
    expect_feedback 0 'main cause is mine.cu:13, with (99|100)% of the count'
}

test_a_loop_that_goes_on_after_a_fault_is_stopped() {
    answer <<'EOF'
void squares(const int *in, int *out, int n) {
    square_each<<<4, 256>>>(in, out, n + 1);
    for (int left = 1; left;)
        cudaMemcpy(&left, out, 4, cudaMemcpyDeviceToHost);
}
EOF
    run warpreel grade "$SQUARES_2" mine.cu --case large -o out.reel --no-page
    expect_stdout 'out-of-bounds'
    run warpreel report out.reel --json
    expect_json "$STDOUT" '.ending.message | contains("in a loop of calls that fail")' true
}

test_a_function_of_a_later_gpu_is_explained() {
    answer <<<'__global__ void sum(int *out) { *out = __reduce_add_sync(~0u, 1); }'
    run warpreel grade "$SQUARES_2" mine.cu
    expect_stdout 'Grading compiles for sm_75'
}

run_tests "$@"
