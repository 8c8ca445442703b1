#!/usr/bin/env bash
# Every program of the gallery is right, with each compiler and at awkward sizes, and can be drawn.
# shellcheck source=tests/e2e/gallery.sh
source "$(dirname "$0")/../e2e/gallery.sh"

# A size that takes several blocks and fills the last one only in part.
large_size() {
    case $1 in
    index-2d | index-3d | transpose-* | product-* | matmul-*) echo 45 ;;
    convolution-* | softmax-*) echo 45 ;;
    particles-* | neighbours | bfs-*) echo 300 ;;
    *) echo 2111 ;;
    esac
}

expect_right_at_every_size() {
    local size
    for size in 0 1 37 "$(large_size "$1")"; do
        trace "$1" "$size"
    done
}

expect_picture() {
    need_viewer
    run warpreel_from_root demo "$1" --compiler clang -o "$PWD/picture.svg"
    expect_status 0
    expect_file picture.svg
}

with_cccl() {
    need_cccl
    "$@"
}

# A program's kind is its folder. reduce-racy has a race on purpose, and scan-thrust compiles slowly.
for path in "$ROOT"/kernels/*/*.cu; do
    demo=${path##*/} demo=${demo%.cu} demo=${demo//_/-} name=every_size_of_$demo
    case $demo in
    reduce-racy) ;;
    scan-thrust) add_case "$name" with_compiler clang with_cccl expect_right_at_every_size "$demo" ;;
    *) add_compiler_cases "${path%/*}" "$name" expect_right_at_every_size "$demo" ;;
    esac
    [[ $demo == scan-thrust ]] || add_case "picture_of_$demo" expect_picture "$demo"
done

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

[[ -n ${TEST_ALL:-} ]] || CLANG_ONLY=1
add_compiler_cases tuned the_tuned_library_is_right_over_many_tiles \
    expect_tuned_right 0 1 8191 8192 8193 600001

run_tests "$@"
