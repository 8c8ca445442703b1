#!/usr/bin/env bash
# The CUDA language and its built-in functions: with each compiler, with -G, and under TEST_ALL=1
# with each numbered clang that is installed.
# shellcheck source=tests/e2e/codegen.sh
source "$(dirname "$0")/../e2e/codegen.sh"

# "several" is a folder with one program in several files.
NAMES=(features groups halves intrinsics lenient maths several)

# expect_program_right NAME OPTION...
expect_program_right() {
    local files=("$LANGUAGE_PROGRAMS/$1.cu")
    [[ $1 != several ]] || files=("$LANGUAGE_PROGRAMS"/several/*.{cu,cpp,c})
    expect_right --compiler "$COMPILER" "${@:2}" "${files[@]}"
}

# Each program covers another part of the language, and so is a kind of its own.
for name in "${NAMES[@]}"; do
    add_compiler_cases "$name" "$name" expect_program_right "$name"
    add_compiler_cases unoptimized "unoptimized_$name" expect_program_right "$name" -G
done

for seed in 2 3 4; do
    add_compiler_cases expressions "expressions_$seed" expect_expressions_right "$seed" 600
done
add_compiler_cases unoptimized unoptimized_expressions expect_expressions_right 5 300 -G

# With its default flags, clang's optimizer would remove each of these.
test_clang_keeps_the_mistakes_and_costs_that_we_teach() {
    local kernel filter expected
    while IFS='|' read -r kernel filter expected; do
        run warpreel run --compiler clang --timeout 20 --report out.json \
            "$LANGUAGE_PROGRAMS/lessons.cu" -- "$kernel"
        expect_json out.json "$filter" "$expected"
    done <<'EOF'
barriers_at_the_end|.findings[].kind|barrier-divergence
barriers_at_the_start|.findings[].kind|barrier-divergence
barriers_alone|.findings[].kind|barrier-divergence
endless_loop|.findings[].kind|hang
wait_without_volatile|.findings[].kind|hang
small_branch|.launches[0].divergent_branches|1
stores_in_branches|.launches[0].global_store.requests|2
never_written|.findings[].kind|uninitialized-read
never_read|.launches[0].shared_store.requests|1
flag_set_once|.launches[0].shared_load.requests|1
past_the_end|.findings[0].kind|out-of-bounds
two_cells|.launches[0].shared_load.requests > 0|true
private_flag_set_once|.launches[0].global_store.requests|2
null_pointer|.findings[].kind|invalid-pointer
EOF
}

# CUB's code for sm_90 is the most that differs from the default's.
expect_libraries_run_and_are_hidden() {
    [[ $COMPILER == nvcc ]] || need_cccl
    expect_program_right libraries -arch=sm_90 -o out.reel
    expect_json out.json .findings '[]'
    expect_json out.json '[.launches[] | select(.library | not).kernel]' '["scan_in_block"]'
    run warpreel report out.reel
    expect_stdout scan_in_block
    expect_not_in "$STDOUT" DeviceScanKernel
    run warpreel report out.reel --all
    expect_stdout DeviceScanKernel
}
add_compiler_cases libraries thrust_and_cub_run expect_libraries_run_and_are_hidden

test_libcu_runs_with_clang_and_its_accesses_have_the_callers_lines() {
    need_cccl
    local program=$LANGUAGE_PROGRAMS/libcu.cu
    expect_right --compiler clang "$program"
    expect_json out.json .findings '[]'
    run warpreel run --compiler clang -arch=sm_80 -DFORGET_TO_WAIT "$program"
    expect_status 1
    expect_stderr shared-race
    expect_stderr '| cuda::memcpy_async(block, tile, numbers'
}

expect_pipelines_right() {
    [[ $COMPILER == nvcc ]] || need_cccl
    expect_right --compiler "$COMPILER" -arch=sm_80 "$LANGUAGE_PROGRAMS/pipelines.cu"
    expect_json out.json .findings '[]'
}
add_compiler_cases pipelines the_pipelines_of_libcudacxx_order_their_copies expect_pipelines_right

# expect_clang_release_works RELEASE
expect_clang_release_works() {
    local name
    ln -s "$(command -v "clang-$1")" clang
    PATH=$PWD:$PATH COMPILER=clang
    for name in "${NAMES[@]}"; do
        expect_program_right "$name"
    done
    expect_json out.json '.compiler | split(".")[0]' "clang $1"
    expect_program_right features -G
    expect_program_right older
    expect_program_right miscompiled
    expect_expressions_right 1 600
    expect_vectors_whole
    expect_rows_whole
    expect_moved_accesses_keep_their_lines
    test_clang_keeps_the_mistakes_and_costs_that_we_teach
}

for release in {15..24}; do
    [[ -z ${TEST_ALL:-} ]] || ! command -v "clang-$release" >/dev/null ||
        add_case "clang_$release" expect_clang_release_works "$release"
done

run_tests "$@"
