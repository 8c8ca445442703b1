#!/usr/bin/env bash
# The CUDA language with nvcc, with -G, and with each numbered clang that is installed.
# shellcheck source=tests/e2e/language.sh
source "$(dirname "$0")/../e2e/language.sh"

test_the_language_works_with_nvcc() {
    need nvcc
    expect_language --compiler nvcc
}

test_the_language_works_unoptimized() {
    for compiler in $(compilers); do
        expect_language --compiler "$compiler" -G
    done
}

test_thrust_and_cub_run_and_are_folded_away() {
    need nvcc
    expect_right --compiler nvcc -o out.reel "$LANGUAGE/libraries.cu"
    expect_json out.json '[.launches[] | select(.library | not).kernel]' '["scan_in_block"]'
    run warpreel report out.reel
    expect_stdout scan_in_block
    expect_not_in "$STDOUT" DeviceScanKernel
    run warpreel report out.reel --all
    expect_stdout DeviceScanKernel
}

# check_clang RELEASE
check_clang() {
    need "clang-$1"
    ln -s "$(command -v "clang-$1")" clang
    PATH=$PWD:$PATH
    expect_language --compiler clang
    expect_json out.json '.compiler | split(".")[0]' "clang $1"
    expect_right --compiler clang -G "$LANGUAGE/features.cu"
    expect_right --compiler clang "$LANGUAGE/older.cu"
    expect_clang_keeps_the_lessons
}

for release in {15..24}; do
    command -v "clang-$release" >/dev/null || continue
    eval "test_clang_$release() { check_clang $release; }"
done

run_tests "$@"
