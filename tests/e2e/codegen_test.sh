#!/usr/bin/env bash
# The compilers' code computes what the source says, with the source's accesses, lines and order.
# tests/slow/language_test.sh repeats these with more seeds, and with each release of clang.
# shellcheck source=tests/e2e/codegen.sh
source "$(dirname "$0")/../e2e/codegen.sh"

add_compiler_cases expressions expressions expect_expressions_right 1 200
add_case miscompiled_expressions_are_corrected expect_right --compiler clang \
    "$LANGUAGE_PROGRAMS/miscompiled.cu"
add_compiler_cases vectors vectors_stay_whole expect_vectors_whole
add_compiler_cases rows rows_stay_whole expect_rows_whole
add_compiler_cases registers tiles_stay_in_registers expect_tiles_in_registers
add_case moved_accesses_keep_their_lines with_compiler clang expect_moved_accesses_keep_their_lines

test_a_tile_too_large_for_registers_stays_in_local_memory() {
    run warpreel run --compiler clang -DSIDE=16 --report out.json \
        "$LANGUAGE_PROGRAMS/register_tiles.cu"
    expect_status 0
    expect_json out.json '[.launches[].local_requests > 0]' '[true]'
}

test_a_difference_between_host_and_device_is_noticed() {
    COMPILER=clang expect_expressions_right 1 10
    sed -i 's/return digest(\(v.\));/return digest(\1) + EITHER(1, 0);/' expressions.cu
    run warpreel run --compiler clang -w -fmad=false expressions.cu
    expect_stdout wrong
}

# expect_architecture NUMBER FLAG...
expect_architecture() {
    run warpreel run --compiler "$compiler" "${@:2}" architecture.cu
    expect_equal "$(<"$STDOUT")" "$1" "__CUDA_ARCH__ with ${*:2}"
}

test_gencode_sets_the_architecture() {
    cat >architecture.cu <<'EOF'
#include <stdio.h>
__global__ void show() {
#ifdef __CUDA_ARCH__
    printf("%d\n", __CUDA_ARCH__);
#endif
}
int main() {
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
}
EOF
    for compiler in $(compilers); do
        expect_architecture 800 -gencode arch=compute_80,code=sm_86
        expect_architecture 800 '--generate-code=arch=compute_80,code=[compute_80,sm_90]'
        expect_architecture 800 --generate-code 'code="sm_80,compute_80",arch=compute_80' \
            -arch=sm_75
        expect_architecture 800 -gencode=arch=compute_{70,80,52},code=sm_80
    done
    run warpreel run -gencode sm_80 architecture.cu
    expect_status 2
    expect_stderr "-gencode takes a value such as arch=compute_80,code=sm_80, not 'sm_80'"
}

run_tests "$@"
