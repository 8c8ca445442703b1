#!/usr/bin/env bash
# `warpreel demo`, and the lessons of the first programs of the gallery with each compiler.
# shellcheck source=tests/e2e/gallery.sh
source "$(dirname "$0")/gallery.sh"

test_the_list_has_a_line_for_each_program_with_its_name_first() {
    run warpreel demo --list
    expect_status 0
    expect_equal "$(cut -d ' ' -f 1 "$STDOUT" | sort -u)" \
        "$(basename -s .cu "$ROOT"/kernels/*/*.cu | tr _ - | sort)" names
    expect_match "$STDOUT" "^blelloch +Blelloch's scan"
}

test_an_unknown_name_points_to_the_list() {
    run warpreel demo quicksort
    expect_status 2
    expect_stderr "no demo called 'quicksort'"
}

test_a_demo_takes_flags_for_the_compiler() {
    warpreel demo matmul-tiled --compiler clang -DTILE=8 -o small.reel -- 16
    warpreel report small.reel --json >report.json
    expect_first '[.grid, .block]' '[[2,2,1],[8,8,1]]'
}

test_with_no_display_the_picture_is_written_and_named() {
    need_viewer
    run warpreel demo blelloch --compiler clang
    expect_status 0
    expect_stdout 'ok: the same as the serial result'
    expect_stdout "$(pwd -P)/blelloch-demo.png"
    expect_equal "$(head -c 4 blelloch-demo.png | tail -c 3)" PNG
}

test_a_pair_is_drawn_side_by_side_unless_alone() {
    need_viewer
    warpreel demo hillis-steele --compiler clang -o pair.svg
    expect_in pair.svg blelloch
    warpreel demo Hillis_Steele --compiler clang --alone -o alone.svg
    expect_not_in alone.svg blelloch
}

test_a_demo_plays_two_of_its_launches_side_by_side() {
    need_viewer
    run warpreel_from_root demo few-blocks --compiler clang --stops 3 -o "$PWD/pair.html"
    expect_status 0
    expect_in pair.html 'data-steps=2 '
    warpreel_from_root demo few-blocks --compiler clang -o "$PWD/pair.svg"
    expect_in pair.svg 'launch 0 beside launch 2'
    expect_in pair.svg 'room for 56 more warps'
}

test_a_demo_opens_at_the_block_and_warp_that_it_names() {
    need_viewer
    warpreel demo scan-look-back --compiler clang -o picture.svg
    expect_match picture.svg 'block 3 of 4.*warp 3 of 4'
    warpreel demo tuned-histogram --compiler clang -o empty.svg -- 0
    expect_file empty.svg
}

test_the_viewers_options_override_the_demos_own_position() {
    need_viewer
    warpreel demo scan-look-back --compiler clang --view memory --block 0 -o picture.svg
    expect_match picture.svg 'block 0 of 4'
    expect_in picture.svg '>Memory<'
    warpreel demo blelloch --compiler clang --beside hillis-steele --bare --step 2 -o bare.svg
    expect_in bare.svg '>hillis-steele<'
    expect_in bare.svg 'up-sweep, step 2'
    expect_not_in bare.svg '>Dataflow<'
    expect_not_in bare.svg __syncthreads
    run warpreel demo blelloch --alone --beside gather
    expect_status 2
}

test_a_bad_size_is_refused() {
    run warpreel demo blelloch --compiler clang -- many
    expect_status 1
    expect_stderr 'a size from 0 to'
}

test_blellochs_busy_threads_halve_going_up_and_double_coming_down() {
    for COMPILER in $(compilers); do
        trace blelloch
        expect_first "$(phase up-sweep) | map(.busy)" '[8,4,2,1]'
        expect_first "$(phase down-sweep) | map(.busy)" '[1,2,4,8]'
        expect_stdout 'out         0   3   4  11  11  15  16  22  25  27  32  32  34  42  43  47'
    done
}

test_blelloch_has_the_same_steps_without_labels() {
    grep -v warpreel_phase "$ROOT/kernels/scan/blelloch.cu" >plain.cu
    for COMPILER in $(compilers); do
        warpreel run --compiler "$COMPILER" -I"$ROOT/kernels/scan" plain.cu --report report.json
        expect_first '.steps | map(.busy)' '[8,8,4,2,1,1,1,2,4,8,8]'
        expect_first '.steps | map(.phase) | unique' '[""]'
    done
}

test_on_32_values_the_flat_scan_does_more_work_in_fewer_rounds() {
    for COMPILER in $(compilers); do
        trace hillis-steele 32
        expect_first .combines 129
        expect_first "$(rounds scan)" 5
        trace blelloch 32
        expect_first .combines 62
        expect_first "$(rounds sweep)" 10
    done
}

test_the_divergent_branch_splits_each_warp_once() {
    for COMPILER in $(compilers); do
        trace divergence
        expect_first .divergent_branches 2
        # The store after the branch is one request a warp only if the warp has rejoined.
        expect_first .global_store.requests 2
        expect_first .global_load.requests 6
    done
}

test_a_gather_scatters_its_loads_and_a_scatter_its_stores() {
    for COMPILER in $(compilers); do
        trace gather 1000
        expect_first '.global_load | .sectors > 3 * .ideal_sectors' true
        expect_first '.global_store | [.sectors, .ideal_sectors]' '[125,125]'
        trace scatter 1000
        expect_first '.global_load | [.sectors, .ideal_sectors]' '[250,250]'
        expect_first '.global_store | .sectors > 6 * .ideal_sectors' true
    done
}

test_the_scans_are_right_at_awkward_sizes() {
    for size in 0 1 37 1025 5000; do
        trace blelloch "$size"
        trace hillis-steele "$size"
    done
}

run_tests "$@"
