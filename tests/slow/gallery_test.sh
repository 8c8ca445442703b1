#!/usr/bin/env bash
# Every program of the gallery is right, with each compiler and at awkward sizes, and can be drawn.
# shellcheck source=tests/e2e/gallery.sh
source "$(dirname "$0")/../e2e/gallery.sh"

# Those that should run with no finding under $COMPILER.
sound_demos() {
    local left_out='^reduce-racy$'
    [[ $COMPILER == nvcc ]] || left_out+='|^scan-thrust$'
    warpreel demo --list | cut -d ' ' -f 1 | grep -vE "$left_out"
}

# A size that takes several blocks and fills the last one only in part.
large_size() {
    case $1 in
    index-2d | index-3d | transpose-*) echo 45 ;;
    particles-* | neighbours) echo 300 ;;
    *) echo 2111 ;;
    esac
}

expect_right_at_every_size() {
    local name size
    for name in $(sound_demos); do
        for size in 0 1 37 "$(large_size "$name")"; do
            trace "$name" "$size"
        done
    done
}

test_every_size_is_right_with_clang() {
    expect_right_at_every_size
}

test_every_size_is_right_with_nvcc() {
    need nvcc
    COMPILER=nvcc
    expect_right_at_every_size
}

test_every_demo_draws_its_picture() {
    need_viewer
    for name in $(sound_demos) reduce-racy; do
        run warpreel demo "$name" --compiler clang -o "$name.svg"
        expect_status 0
        expect_file "$name.svg"
    done
}

test_a_program_builds_with_nvcc_alone() {
    need nvcc
    for program in scan/blelloch case_studies/neighbours; do
        nvcc -Werror all-warnings "$ROOT/kernels/$program.cu" -o program
    done
}

test_scans_of_scans_of_scans_are_right() {
    trace scan-warp 40000
    trace csr 70000
    trace scan-three-passes 1100000
}

test_the_tuned_library_is_right_over_many_tiles() {
    for compiler in $(compilers); do
        expect_tuned_right "$compiler" 0 1 8191 8192 8193 600001
    done
}

run_tests "$@"
