#!/usr/bin/env bash
# A cell's trail: inspect --cell, tracing again for it, and the grader's feedback.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/viewer.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# ask CELL [OPTION...]
ask() {
    run warpreel inspect "$(program_reel trail)" --cell "$@"
}

# expect_words PATTERN: in standard output, wherever its lines break.
expect_words() {
    tr -s ' \n' ' ' <"$STDOUT" >words.txt
    expect_match words.txt "$1"
}

record_copy() {
    cp "$PROGRAMS/viewer/trail.cu" .
    warpreel run --quiet --compiler clang trail.cu -o trail.reel "$@"
}

test_a_product_names_its_writer_and_every_source() {
    local sum=0 k
    for ((k = 0; k < 40; k++)); do
        ((sum += (3 * 40 + k) * (k * 40 + 21)))
    done
    ask 'C[3][21]' --json
    expect_status 0
    expect_json "$STDOUT" '[.cell, .value + 0, .launch, .block, .thread, .line, (.sources|length)]' \
        "[\"C[3][21]\",$sum,0,2,29,12,80]"
    expect_json "$STDOUT" '.sources[:2] | map([.cell, .value + 0, .written_by, .read_at.line])' \
        '[["A[120]",120,"call",11],["B[21]",21,"call",11]]'
    ask 'C[141]'
    expect_words 'from A\[3\]\[0\.\.39\], 40 values.* from B\[0\.\.39\]\[21\], 40 values'
}

test_it_crosses_launches_and_copies_under_the_names_of_each_line() {
    ask 'pairs[40].count' --json
    expect_json "$STDOUT" '[.value, (.sources[0] | .cell, .written_as, .launch, .block, .thread,
        (.sources[0] | .cell, .value))]' '[239,"doubled[119]","out[119]",1,3,23,"in[119]",119]'
    ask 'pairs[40].weight' --json
    expect_json "$STDOUT" '[.value, .line, .sources]' '[0.5,23,[]]'
}

test_a_count_depends_on_the_tests_that_raised_it_and_those_that_did_not() {
    ask 'large[0]' --json
    expect_json "$STDOUT" '[.value, ([.sources[].cell] | unique),
        ([.tests[].line] | unique[:2])]' \
        '[2,["in[0]","in[103]","in[104]","in[1]","in[2]","in[3]","in[4]"],[28,29]]'
}

test_an_atomic_sum_leads_through_every_block() {
    ask 'total[0]' --json
    expect_json "$STDOUT" '[.value, ([.. | objects | select(.line == 36 and .cell) | .block])]' \
        '[10,[3,2,1,0]]'
}

test_a_shuffle_leads_to_the_other_lane() {
    ask 'shifted[4]' --json
    expect_json "$STDOUT" '[.sources[].cell]' '["in[7]"]'
}

test_a_cell_that_no_thread_wrote_says_where_the_nearest_left() {
    ask 'early[50]'
    expect_words 'nearest is thread 18 of block 1\. It returned early at trail\.cu:41'
    ask 'early[100]' --json
    expect_json "$STDOUT" '[.written_by, .nearest.reason, .nearest.line]' \
        '["call","outside-grid",80]'
    ask 'looped[25]' --json
    expect_json "$STDOUT" '.nearest.reason' outside-grid
    ask 'looped[19]' --launch 6
    expect_words 'nearest is thread 1 of block 0\. It came to the end of the loop at trail\.cu:46'
}

test_a_scatter_has_no_nearest_thread_and_is_named_behind_a_clearing_kernel() {
    cat >mark.cu <<'EOF'
__global__ void clear(int *marks) { marks[threadIdx.x] = 0; }
__global__ void mark(const int *targets, int *marks) {
    int target = targets[threadIdx.x];
    marks[target] = 1;
}
__global__ void gather(const int *targets, const int *marks, int *out) {
    out[threadIdx.x] = marks[targets[threadIdx.x]];
}
int main() {
    int host[] = {20, 9}, *targets, *marks, *out;
    cudaMalloc(&targets, 8), cudaMalloc(&marks, 128), cudaMalloc(&out, 128);
    cudaMemcpy(targets, host, 8, cudaMemcpyHostToDevice);
    cudaMemset(marks, 0, 128);
    mark<<<1, 2>>>(targets, marks);
    gather<<<1, 2>>>(targets, marks, out);
    clear<<<1, 32>>>(marks);
    cudaDeviceSynchronize();
}
EOF
    warpreel run --quiet --compiler clang mark.cu -o mark.reel
    run warpreel inspect mark.reel --launch 0 --cell 'marks[1]' --json
    expect_json "$STDOUT" '[.nearest, .scatter.line, (.scatter.index_from | map([.array, .line]))]' \
        '[null,4,[["targets",3]]]'
    run warpreel inspect mark.reel --cell 'marks[1]'
    expect_words 'by launch 0 \(mark\)\. It scatters at mark\.cu:4, with an index from targets'
    run warpreel inspect mark.reel --cell 'marks[9]' --json
    expect_json "$STDOUT" '[.line, .passed_by]' '[1,null]'
    run warpreel inspect mark.reel --cell 'out[5]' --json
    expect_json "$STDOUT" '[.nearest.reason, .scatter]' '["outside-grid",null]'
}

test_a_long_trail_prints_its_nearest_steps_and_a_lone_source_has_its_own() {
    cat >chain.cu <<'EOF'
__global__ void pass(const int *in, int *out) {
    int sum = 0;
    for (int k = 1; k < 8; k++) sum += in[k];
    out[threadIdx.x] = sum + in[0];
}
int main() {
    int *one, *other;
    cudaMalloc(&one, 32), cudaMalloc(&other, 32);
    cudaMemset(one, 0, 32);
    for (int i = 0; i < 5; i++) pass<<<1, 8>>>(one, other), pass<<<1, 8>>>(other, one);
    cudaDeviceSynchronize();
}
EOF
    warpreel run --quiet --compiler clang chain.cu -o chain.reel
    run warpreel inspect chain.reel --launch 9 --cell 'out[3]'
    expect_words 'from in\[0\] = 0 \(step 3\).* 3\. out\[0\] = 0, written by thread 0 '
    expect_words ' 2\. out\[0\.\.7\], 8 values, all 0, .* 12\. out.*add --all'
    expect_not_in "$STDOUT" '13. out'
    run warpreel inspect chain.reel --launch 9 --cell 'out[3]' --all
    expect_stdout '19. out'
    expect_not_in "$STDOUT" 'goes on'
}

test_a_wrong_name_is_refused_with_the_right_ones() {
    ask 'nothing[3]'
    expect_status 2
    expect_stderr 'The arrays are looped, in, shifted'
    ask 'C[3][40]'
    expect_stderr 'C has 40 rows of 40 columns'
    ask 'pairs[1].height'
    expect_stderr 'It has .count, .weight'
    ask 'C[1]' --launch 9
    expect_stderr 'there is no launch 9'
}

test_blocks_can_be_recorded_by_coordinates() {
    record_copy --record-block 0:2,1
    rm trail.cu
    run warpreel inspect trail.reel --cell 'C[8][16]' --json
    expect_json "$STDOUT" '[.block, .line]' '[7,12]'
    need_viewer
    warpreel export trail.reel --block 2,1 --thread 3,4 -o frame.svg
    expect_in frame.svg 'block 7 (2, 1)'
    expect_in frame.svg 'hread 35 (3, 4)'
}

test_a_reel_is_traced_again_only_if_it_was_made_here_from_the_same_source() {
    record_copy -DUNUSED=1
    mkdir elsewhere
    (cd elsewhere && warpreel inspect ../trail.reel --cell 'C[141]' --json) >answer.json
    expect_json answer.json '.line' 12

    XDG_CACHE_HOME=$PWD/stranger run warpreel inspect trail.reel --cell 'C[141]' --json
    expect_json "$STDOUT" '[.block, .thread, .line, .incomplete]' '[2,29,null,true]'
    expect_stderr 'warpreel run -o trail.reel --record-block=0:2 '
    expect_stderr ' --compiler clang trail.cu -DUNUSED=1'
    expect_not_in "$STDERR" tracing

    echo '// changed' >>trail.cu
    run warpreel inspect trail.reel --cell 'C[141]'
    expect_stderr 'its source has changed'
    expect_not_in "$STDERR" tracing
}

test_a_program_that_runs_differently_is_not_passed_off_as_the_same() {
    cat >input.cu <<'EOF'
#include <cstdio>
__global__ void fill(int *out, int value) { out[blockIdx.x] = value; }
int main() {
    int value = 0, *out;
    if (scanf("%d", &value) != 1) value = -1;
    cudaMalloc(&out, 12);
    fill<<<3, 1>>>(out, value);
    cudaFree(out);
}
EOF
    warpreel run --quiet --compiler clang input.cu -o input.reel <<<7
    run warpreel inspect input.reel --cell 'out[1]' --json
    expect_json "$STDOUT" '.value' 7
    expect_stderr 'did something else when it was traced again'
}

test_a_cell_of_an_array_too_large_to_keep_is_found() {
    cat >large.cu <<'EOF'
__global__ void fill(int *out) { int i = blockIdx.x * 256 + threadIdx.x; out[i] = i * 7919; }
int main() {
    int *out;
    cudaMalloc(&out, 4 << 20);
    fill<<<4096, 256>>>(out);
    cudaFree(out);
}
EOF
    warpreel run --quiet --compiler clang --budget 1 large.cu -o large.reel
    run warpreel inspect large.reel --cell 'out[200001]' --json
    expect_json "$STDOUT" '[.value, .block, .thread, .line]' '[1583807919,781,65,1]'
}

test_feedback_blames_the_early_return_and_not_the_memset() {
    cat >mine.cu <<'EOF'
__global__ void square(const int *in, int *out, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= n - 1 && i > 0) return;
    out[i] = in[i] * in[i];
}
void squares(const int *in, int *out, int n) {
    cudaMemset(out, 0, n * sizeof(int));
    if (n > 0) square<<<(n + 255) / 256, 256>>>(in, out, n);
}
EOF
    run warpreel grade "$SQUARES_2" mine.cu
    expect_words 'It returned early at mine\.cu:3'
    expect_not_in "$STDOUT" cudaMemset
    expect_words "warpreel inspect squares-failure.reel --launch 0 --cell 'out\[[0-9]+\]' See the"
}

test_feedback_tells_two_buffers_of_one_name_apart() {
    cat >mine.cu <<'EOF'
__global__ void square(const int *out, int *result, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) result[i] = out[i] * out[i] + 1;
}
void squares(const int *in, int *out, int n) {
    if (n > 0) square<<<(n + 255) / 256, 256>>>(in, out, n);
}
EOF
    run warpreel grade "$SQUARES_2" mine.cu
    expect_words "from out\[0\] = -?[0-9]+ \(the kernel's name for another buffer\)"
}

test_a_failure_reel_holds_its_trail_and_can_be_traced_again() {
    cat >mine.cu <<'EOF'
__global__ void copy(const int *in, int *spare, int n) {
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i < n) spare[i] = in[i] + (i == 100);
}
__global__ void square(const int *spare, int *out, int n) {
    int i = blockIdx.x * 32 + threadIdx.x;
    if (i < n) out[i] = spare[i] * spare[i];
}
void squares(const int *in, int *out, int n) {
    int *spare;
    if (n == 0) return;
    cudaMalloc(&spare, n * sizeof(int));
    copy<<<(n + 31) / 32, 32>>>(in, spare, n);
    square<<<(n + 31) / 32, 32>>>(spare, out, n);
    cudaFree(spare);
}
EOF
    run warpreel grade "$SQUARES_2" mine.cu
    expect_stdout 'from spare[100] = '
    XDG_CACHE_HOME=$PWD/stranger run warpreel inspect squares-failure.reel --cell 'out[100]' --json
    expect_json "$STDOUT" '[.line, .sources[0].line, .expected != .value, has("expected")]' \
        '[7,3,true,true]'
    expect_equal "$(<"$STDERR")" '' 'standard error'
    run warpreel inspect squares-failure.reel --cell 'out[40]' --json
    expect_json "$STDOUT" '[.block, .line, .sources[0].line]' '[1,7,3]'
}

clue() {
    run warpreel inspect "$(program_reel clues)" --cell "$@"
}

test_threads_that_returned_before_the_barrier_are_named_but_not_those_that_finished() {
    clue 'sums[39]'
    expect_words 'Nothing wrote tile\[40\], and 24 threads had returned.* thread 40 .*clues\.cu:6\.'
    clue 'tails[63]' --json
    expect_json "$STDOUT" '[.sources[].written_by, .clues]' '["thread","nothing",[]]'
    run warpreel report --json "$(program_reel clues)"
    expect_json "$STDOUT" '.findings | map([(.message | test("24 of .* 64 threads .* thread 40 ")),
        (.advice | test("early return"), test("start at zero"))])' \
        '[[true,true,false],[false,false,true]]'
}

test_a_nan_is_followed_to_the_lane_and_variable_that_made_it() {
    clue 'gaps[0]'
    expect_words 'become NaN is gap, in thread 5, at clues\.cu:25\. There, top = 5\.5, low = -inf'
    expect_words 'stay -inf is low, in thread 5, at clues\.cu:24'
    clue 'ratios[3]'
    expect_words 'is finite\..* clues\.cu:37\. There, zero = 0\.0\. Usual causes: 0 / 0'
    clue 'ratios[4]' --json
    expect_json "$STDOUT" '[.value + 0, .clues]' '[1,[]]'
}

test_a_nan_made_from_an_infinity_leads_on_to_the_overflow() {
    clue 'shares[20]'
    expect_words 'Step 1: The NaN first reaches memory in shares\[20\].* from powers\[20\] = inf'
    expect_words 'Step 2: The infinity .* powers\[20\].* power, in thread 20, at clues\.cu:30'
}

test_a_float_kept_as_an_integer_is_named_unless_it_is_an_index() {
    clue 'whole[0]'
    expect_words 'of int, .* tile\[31\] = 31 was computed from in\[31\] = 31\.5, at clues\.cu:42'
    clue 'picked[0]' --json
    expect_json "$STDOUT" '.clues' '[]'
}

test_a_copy_from_pinned_memory_is_named() {
    clue 'powers[0]'
    expect_words '= 0\.5, .* \(given by the host and then copied at clues\.cu:56\)'
    clue 'powers[0]' --json
    expect_json "$STDOUT" '.sources[0] | [.written_by, .copied_at.line]' '["host",56]'
}

test_feedback_has_the_clues_and_tells_undefined_from_nan() {
    cat >mine.cu <<'EOF'
__global__ void square(const int *in, int *out, int n) {
    __shared__ int tile[256];
    int i = blockIdx.x * 256 + threadIdx.x, sum = 0;
    if (i >= n) return;
    tile[threadIdx.x] = in[i];
    __syncthreads();
    for (int j = 0; j < 256; j++) sum += tile[j];
    out[i] = sum + 1;
}
void squares(const int *in, int *out, int n) {
    if (n) square<<<1, 256>>>(in, out, n < 3 ? n : 3);
}
EOF
    grade_json "$SQUARES_2" mine.cu
    jq -r .feedback "$STDOUT" | tr -s ' \n' ' ' >words.txt
    expect_match words.txt '25[3-5] of them undefined.* test was at mine\.cu:4\..* early return'
    expect_not_in words.txt NaN
}

run_tests "$@"
