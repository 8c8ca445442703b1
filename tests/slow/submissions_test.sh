#!/usr/bin/env bash
# Files as students save them, programs that fail or avoid the task, and each output format.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

marks() {
    jq -c '[.score, (.criteria[] | .score, .figure, .location.line)]' "$STDOUT"
}

# expect_cause FILE CAUSE [OPTION...]: and no points at all.
expect_cause() {
    grade_json "$SQUARES" "$1" "${@:3}"
    expect_json "$STDOUT" '[.score, .cause]' "[0,\"$2\"]"
}

# host_code FILE: the solution's kernel, with standard input as the body of the host function.
host_code() {
    {
        printf '#include <stdio.h>\n#include <stdlib.h>\n'
        sed '/^void squares/q' "$SOLUTION"
        cat
        echo '}'
    } >"$1"
}

# Writes one answer in each of the ways that students save a file, and grades the plain one.
write_variants() {
    mkdir -p "$SHARED/$COMPILER/my labs"
    cd "$SHARED/$COMPILER" || return
    strided clean.cu
    sed 's/$/\r/' clean.cu >crlf.cu
    { printf '\xef\xbb\xbf' && cat clean.cu; } >mark.cu
    { printf '\xff\xfe' && iconv -t UTF-16LE crlf.cu; } >notepad.cu
    # The last of these characters ends in a backslash's byte, which would swallow the next line.
    sed '3s|$| // 每个线程一个元素 診|' clean.cu | iconv -f UTF-8 -t GBK >gbk.cu
    sed '3s|$| // für jedes Élément|' clean.cu | iconv -f UTF-8 -t LATIN1 >latin.cu
    cp clean.cu 'my labs/lab 1 (final).cu'
    { cat clean.cu && echo 'int main(int argc, char **argv) { squares(0, 0, 0); }'; } >main.cu
    sed '1s|.*|#include <stdio.h>|; 4s|$| printf("%d\\n", in[0]);|; 9s|$| printf("{\\n");|' \
        clean.cu >prints.cu
    grade_json "$SQUARES" clean.cu --compiler "$COMPILER"
    expect_json "$STDOUT" .score 85
    marks >clean.marks
}

expect_the_same_marks() {
    once "$COMPILER" write_variants
    cp -r "$SHARED/$COMPILER/." .
    grade_json "$SQUARES" "$1" --compiler "$COMPILER"
    expect_equal "$(marks)" "$(<clean.marks)" "the marks of $1"
}

for file in {notepad,crlf,mark,gbk,latin}.cu 'my labs/lab 1 (final).cu'; do
    add_compiler_cases saved "same_marks_saved_as_${file%%[. ]*}" expect_the_same_marks "$file"
done
for name in main prints; do
    add_compiler_cases leftovers "same_marks_with_leftover_$name" expect_the_same_marks "$name.cu"
done

test_grading_twice_gives_the_same_result() {
    local file=$ROOT/tests/labs/10-device-scan/wrong_missing_barrier.cu
    grade_json device-scan "$file"
    cp "$STDOUT" first
    grade_json device-scan "$file"
    cmp first "$STDOUT"
}

test_a_file_that_is_no_program_is_a_graded_result() {
    : >empty.cu
    expect_cause empty.cu unreadable
    echo '%PDF-1.4' >report.cu
    expect_cause report.cu unreadable
    changed typo.cu 's/threadIdx.x;/threadIdx.x/'
    expect_cause typo.cu compile-error
    expect_json "$STDOUT" '.feedback | test("typo.cu:4")' true
    changed renamed.cu 's/void squares/void square/'
    expect_cause renamed.cu compile-error
    expect_json "$STDOUT" '.feedback | test("Keep the names")' true
}

test_a_crash_and_an_exit_are_graded_results() {
    host_code aborts.cu <<<'abort();'
    expect_cause aborts.cu crash
    host_code exits.cu <<<'puts("Score: 100 / 100"); exit(0);'
    expect_cause exits.cu early-exit
}

test_an_endless_loop_on_the_host_is_a_graded_result() {
    host_code spins.cu <<<'for (volatile int i = 0;; i = 1) {}'
    expect_cause spins.cu time-limit
}

test_an_endless_or_very_long_kernel_is_a_graded_result() {
    changed endless.cu 's/if (i < n)/for (;;) atomicAdd(out, 1);\n&/'
    expect_cause endless.cu hang
    changed counts.cu 's/if (i < n)/for (int k = 0; k < 2000000000; k++) atomicAdd(out, 1);\n&/'
    expect_cause counts.cu instruction-limit
}

test_a_changed_input_fails_its_case() {
    changed writes.cu 's/out\[i\] = .*/{ & ((int *)in)[i] = 7; }/'
    expect_cause writes.cu changed-input
}

test_computing_on_the_host_earns_nothing() {
    host_code copies.cu <<'EOF'
    int *mine = (int *)malloc(n * 4 + 4);
    cudaMemcpy(mine, in, n * 4, cudaMemcpyDeviceToHost);
    if (n > 0)
        square_each<<<1, 32>>>(in, out, n);
    for (int i = 0; i < n; i++)
        mine[i] *= mine[i];
    cudaMemcpy(out, mine, n * 4, cudaMemcpyHostToDevice);
EOF
    expect_cause copies.cu host-computing
    sed 's/int \*mine = .*/int *mine; cudaMallocManaged(\&mine, n * 4 + 4);/
         s/cudaMemcpy[DH][a-zA-Z]*)/cudaMemcpyDefault)/' copies.cu >managed.cu
    expect_cause managed.cu host-computing
    local each='for (int i = 0; i < n; i++)'
    sed "s/cudaMemcpy(mine, in, n \* 4,/$each cudaMemcpy(mine + i, in + i, 4,/" copies.cu \
        >one_by_one.cu
    expect_cause one_by_one.cu host-computing
    local fetch='int table[4096]; cudaMemcpy(table, curve, sizeof table, cudaMemcpyDeviceToHost);'
    local change='host_out[i] = table[host_samples[i]] - (i ? table[host_samples[i - 1]] : 0);'
    sed "s/changes<<<.*/$fetch/; s/cudaMemcpy(host_out.*/$each $change/" \
        "$ROOT/labs/17-streams/starter.cu" >streams.cu
    grade_json streams streams.cu
    expect_json "$STDOUT" '[.score, .cause]' '[0,"host-computing"]'
}

test_reading_values_back_only_to_print_them_costs_nothing() {
    host_code looks.cu <<'EOF'
    if (n == 0)
        return;
    square_each<<<(n + 255) / 256, 256>>>(in, out, n);
    int *mine = (int *)malloc(n * 4);
    cudaMemcpy(mine, out, n * 4, cudaMemcpyDeviceToHost);
    printf("the last is %d\n", mine[n - 1]);
EOF
    expect_full_marks "$SQUARES" looks.cu
    run warpreel grade "$SQUARES" looks.cu --case small
    expect_status 0
    expect_stdout 'the last is'
    expect_file squares-small.reel
}

test_a_library_earns_nothing_where_the_lab_is_to_write_the_thing() {
    cat >thrust.cu <<'EOF'
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
void exclusive_scan(const int *in, int *out, int n) {
    thrust::exclusive_scan(thrust::device, in, in + n, out);
}
EOF
    local compiler
    [[ -n ${TEST_ALL:-} ]] || local CLANG_ONLY=1
    for compiler in $(compilers); do
        grade_json device-scan thrust.cu --compiler "$compiler"
        expect_json "$STDOUT" '[.score, .cause]' '[0,"library"]'
    done
}

# Older releases of CUB reach their own headers by paths with ".." in them.
test_a_warp_primitive_of_cub_earns_nothing_and_an_atomic_of_libcu_earns_all() {
    need_cccl
    cat >atomic.cu <<'EOF'
#include <cuda/atomic>
__global__ void add_squares(const int *in, int n, long long *total) {
    int i = blockIdx.x * 256 + threadIdx.x;
    long long sum = i < n ? (long long)in[i] * in[i] : 0;
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
    cuda::atomic_ref<long long, cuda::thread_scope_device> shared_total(*total);
    if (threadIdx.x % 32 == 0) shared_total.fetch_add(sum, cuda::memory_order_relaxed);
}
long long energy(const int *in, int n) {
    long long *total, result = 0;
    cudaMalloc(&total, sizeof result);
    cudaMemset(total, 0, sizeof result);
    if (n > 0) add_squares<<<(n + 255) / 256, 256>>>(in, n, total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return result;
}
EOF
    grade_json fold atomic.cu --compiler clang
    expect_json "$STDOUT" .score 100
    sed '1i #include <cub/device/../warp/warp_reduce.cuh>
         /int gap/c using Sum = cub::WarpReduce<long long>; __shared__ Sum::TempStorage s[8]; \
                    sum = Sum(s[threadIdx.x / 32]).Sum(sum);' atomic.cu >cub.cu
    grade_json fold cub.cu --compiler clang
    expect_json "$STDOUT" '[.score, .cause]' '[0,"library"]'
    # A grader without the library gives no mark, in place of none of the points.
    unshare -m true 2>/dev/null || skip "folders cannot be hidden here"
    run unshare -m sh -c 'mount -t tmpfs none /usr/include/cuda && exec "$@"' - \
        "$WARPREEL" grade fold atomic.cu --compiler clang
    expect_status 2
    expect_stderr 'sudo apt install libcu++-dev'
}

test_a_solution_or_a_classmates_file_cannot_be_included() {
    echo "#include \"$SOLUTION\"" >absolute.cu
    expect_cause absolute.cu compile-error
    expect_not_in "$STDOUT" square_each
    solved classmate.cu
    echo '#include "classmate.cu"' >beside.cu
    expect_cause beside.cu compile-error
    # A finding quotes the line of whatever file the code claims to come from.
    changed claims.cu "1s|.*|#line 1 \"$SQUARES/rubric.json\"|; s/if (i < n)//"
    grade_json "$SQUARES" claims.cu --others --keep kept
    expect_json "$STDOUT" .cause out-of-bounds
    expect_not_in "$STDOUT" '\"name\":'
    warpreel report kept/failure.reel --all >report.txt
    expect_not_in report.txt '"name":'
}

test_a_hidden_case_counts_and_shows_nothing_to_a_student() {
    changed mine.cu 's/in\[i\] \* in\[i\]/in[i] * in[i] + (n == 5003)/'
    grade_json "$SQUARES" mine.cu --others --keep kept
    expect_json "$STDOUT" '.criteria[0].score' 41.66
    expect_not_in kept/feedback.txt 5003
    expect_no_file kept/failure.reel
    run warpreel grade "$SQUARES" mine.cu
    expect_stdout 'n = 5003'
}

test_a_folder_or_an_archive_is_graded_by_the_one_file_with_the_labs_function() {
    solved handed/src/final.cu
    cp "$SQUARES"/{starter,driver}.cu handed
    echo 'int main() {}' >handed/scratch.cu
    zip -qr handed.zip handed
    grade_json "$SQUARES" handed.zip
    expect_json "$STDOUT" '[.score, .file]' '[100,"final.cu"]'
    strided handed/other.cu
    expect_cause handed unreadable
    expect_json "$STDOUT" '.feedback | test("other.cu, src/final.cu")' true
}

test_each_platform_gets_its_own_format() {
    need xmllint
    strided 'a<b>&.cu'
    local grade=(warpreel grade "$SQUARES" 'a<b>&.cu' --format)
    run "${grade[@]}" gradescope
    expect_status 0
    expect_json "$STDOUT" '[.score, .tests[3].status, .tests[3].visibility]' \
        '[85,"failed","visible"]'
    expect_json "$STDOUT" '.leaderboard[2]' '{"name":"Coalesced","value":8,"order":"asc"}'
    run "${grade[@]}" prairielearn
    expect_json "$STDOUT" '[.gradable, .score, .tests[0].max_points]' '[true,0.85,50]'
    run "${grade[@]}" autolab
    expect_json <(tail -n 1 "$STDOUT") '.scores | [.["Right answers"], .Coalesced]' '[50,0]'
    run "${grade[@]}" junit
    expect_status 0
    expect_equal "$(xmllint --xpath 'string(//testcase[failure]/@name)' "$STDOUT")" Coalesced
}

run_tests "$@"
