#!/usr/bin/env bash
# --sample: its counts and estimate against whole runs, its findings, and what it tells the user.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

# trace PROGRAM REPORT OPTION... -- ARGUMENT...
trace() {
    run warpreel_from_root run --compiler clang --timeout 60 "$PROGRAMS/sampling/$1.cu" \
        --report "$PWD/$2" "${@:3}"
}

expect_no_false_finding() {
    trace stories whole.json -- "$1"
    expect_stdout ok
    expect_json whole.json .findings '[]'
    trace stories sampled.json --sample 6 -- "$1"
    expect_status 0
    expect_json sampled.json '[.sampled, .checks_cut_short, .findings]' '[true,true,[]]'
    expect_stderr 'Results are incomplete'
    expect_not_in "$STDERR" 'No mistakes found'
    expect_not_in "$STDERR" 'Assertion `in'
    [[ -z ${2:-} ]] || expect_json sampled.json "any(.notes[]; contains(\"$2\"))" true
}

while read -r story note; do
    add_case "no_finding_rests_on_skipped_blocks_$story" expect_no_false_finding "$story" "$note"
done <<'END'
copy
abort
sum
index an access out of bounds at stories.cu
divide an integer division by zero
loop a kernel that never ends
race a race on global memory
assert a failed assertion
through_kernel an access out of bounds
through_copy an access out of bounds
through_host an access out of bounds
managed an access out of bounds
count_as_argument an access out of bounds
count_as_grid an invalid launch
count_as_size an access out of bounds
flag_for_memset no finding
flag_for_grid an access out of bounds
flag_for_block a race on shared memory
flag_for_value no finding
flag_for_sync no finding
flag_for_assert a failed assertion
chain
last_block
repeat an access out of bounds
END

expect_true_finding() {
    trace stories whole.json -- "$1"
    trace stories sampled.json --sample 6 -- "$1"
    expect_status 1
    local places='[.findings[] | select(.kind == "'$2'") | [.locations[].line]]'
    expect_json sampled.json "$places | length" 1
    expect_json sampled.json "$places" "$(jq -c "$places" whole.json)"
}

add_case a_race_is_found_whatever_the_data expect_true_finding true_race shared-race
add_case an_overrun_of_the_last_block_is_found expect_true_finding true_overrun out-of-bounds
add_case a_read_of_fresh_memory_is_found expect_true_finding true_unset uninitialized-read
add_case an_array_is_trusted_again_after_a_memset expect_true_finding true_index out-of-bounds
add_case a_loop_on_sound_data_is_found expect_true_finding true_hang hang

expect_whole_launch() {
    trace stories report.json --sample 6 -- "$1"
    expect_stdout ok
    expect_json report.json '[.sampled, .launches[0].sampled_blocks, .findings]' '[false,null,[]]'
    expect_json report.json "any(.notes[]; contains(\"$2\"))" true
}

add_case blocks_that_wait_for_all_run_whole expect_whole_launch meet 'waited for others'
add_case a_cooperative_launch_runs_whole expect_whole_launch cooperative 'cooperative launch'
add_case a_queue_of_jobs_runs_whole expect_whole_launch queue 'from a counter'

test_a_failure_counts_only_if_the_program_saw_no_incomplete_data() {
    trace stories report.json --sample 6 -- copy
    expect_status 0
    expect_stderr 'exited with status 1'
    expect_stderr 'does not count as a failure'
    trace stories report.json --sample 6 -- true_failure
    expect_status 1
}

test_a_launch_that_bad_data_stopped_leaves_no_error_and_no_estimate() {
    trace stories report.json --sample 6 -- index
    expect_json report.json '.launches[1] | [.outcome, .estimate, .follows_incomplete_data]' \
        '["abandoned",null,true]'
    expect_json report.json '.operations[-1].kind' copy-to-host
}

test_withheld_checks_are_named() {
    trace stories report.json -- true_unwritten
    expect_json report.json '[.findings[].kind]' '["unwritten-output"]'
    trace stories report.json --sample 6 -- true_unwritten
    expect_json report.json 'any(.notes[]; test("withheld.*unwritten-output"))' true
}

test_an_assertion_on_sound_data_is_printed() {
    trace stories report.json --sample 6 -- true_assert
    expect_status 1
    expect_stderr 'Assertion `in'
}

test_a_launch_that_follows_incomplete_data_is_marked_and_gets_no_advice() {
    trace stories report.json --sample 6 -o "$PWD/gather.reel" -- gather
    expect_match "$STDERR" 'gather.*unreliable'
    expect_match "$STDERR" 'All kernels together.*unreliable'
    run warpreel report gather.reel --launch 1
    expect_stdout 'There is no advice'
    run warpreel diff gather.reel gather.reel
    expect_stdout 'has no time to compare'
}

test_a_repeated_launch_is_marked_as_sampled_too() {
    trace stories report.json --sample 6 -- repeat
    expect_json report.json '[.launches[].sampled_blocks]' '[6,6,6,6,null]'
}

test_a_grid_no_larger_than_the_sample_runs_as_without_it() {
    trace stories whole.json -- index
    cp "$STDERR" whole.txt
    trace stories sampled.json --sample 40 -- index
    cmp whole.json sampled.json
    cmp whole.txt "$STDERR"
}

# expect_scaled KERNEL SIZE [ERROR]
# The first and last block are counted once, so even a ragged end comes out exactly.
expect_scaled() {
    local counts='.launches[0] | [.warp_instructions, .divergent_branches, .global_load,
        .shared_load, .global_atomic.operations, .barriers, .work, .lines[].warp_instructions]'
    trace kernels whole.json --gpu h100 -- "$1" "$2"
    trace kernels sampled.json --gpu h100 --sample 34 -- "$1" "$2"
    expect_stderr 'scaled from 34 of'
    expect_json sampled.json "$counts" "$(jq -c "$counts" whole.json)"
    jq -s 'map(.launches[0].estimate)' whole.json sampled.json >both.json
    expect_json both.json ".[1].ns / .[0].ns - 1 | fabs < ${3:-0.15}" true
    expect_json both.json '.[0].limited_by == .[1].limited_by' true
    expect_json both.json 'map(.dram_read_bytes + 65536) | .[1] / .[0] | . > 0.8 and . < 1.2' true
}

add_case counts_and_time_of_a_map expect_scaled saxpy 1000010
add_case counts_and_time_of_a_product expect_scaled tiled_product 256
add_case counts_and_time_of_atomics_on_one_word expect_scaled reduce 524288
# The sample cannot see that 16 neighbours share a slice of L2.
add_case counts_and_time_of_atomics_on_own_words expect_scaled block_sums 524288 0.4

expect_growing_wait() {
    trace kernels whole.json -- "$1" 131072
    trace kernels sampled.json --sample 64 -- "$1" 131072
    jq -s 'map(.launches[0])' whole.json sampled.json >both.json
    expect_json both.json '[.[1].estimate.ns / .[0].estimate.ns, .[1].span / .[0].span] |
        all(. > 0.85 and . < 1.15)' true
}

add_case a_chain_of_waits_grows_with_the_grid expect_growing_wait chain
add_case the_queue_for_a_lock_grows_with_the_grid expect_growing_wait lock

test_pictures_say_what_was_skipped_and_named_blocks_run() {
    need_viewer
    trace kernels report.json --sample 10 --record-block 3,4 -o "$PWD/product.reel" \
        -- tiled_product 128
    expect_json report.json '.launches[0].recorded_blocks' '[0,35,63]'
    local view
    for view in grid arrays time timeline; do
        warpreel export product.reel --view "$view" -o "$view.svg"
        expect_in "$view.svg" 'Results are incomplete'
    done
    expect_in grid.svg 'dot: skipped'
    expect_not_in grid.svg idle
    expect_in arrays.svg 'left out by'
    expect_not_in arrays.svg unwritten
    run warpreel report product.reel
    expect_stdout 'Results are incomplete'
    expect_not_in "$STDOUT" 'were counted'
    run warpreel inspect product.reel --cell 'C[0][127]'
    expect_stdout 'a skipped block may write it'
}

test_a_large_product_is_drawn_square_and_at_a_complete_step() {
    need_viewer
    trace kernels report.json --sample 2 -o "$PWD/product.reel" -- tiled_product 4096
    local view
    for view in dataflow arrays; do
        warpreel export product.reel --view "$view" -o "$view.svg"
        expect_in "$view.svg" 'events short'
        expect_not_in "$view.svg" 'not recorded'
        expect_not_in "$view.svg" 'recording ends'
    done
    warpreel export product.reel --view grid -o grid.svg
    expect_in grid.svg 'hatched: skipped'
    # The grid's frame.
    expect_match grid.svg 'width="([3-9][0-9]{2}[0-9.]*)" height="\1"'
}

test_any_number_of_jobs_gives_the_same_sample() {
    local kernel arguments
    for kernel in 'tiled_product 256' 'histogram 65536' 'chain 65536'; do
        read -ra arguments <<<"$kernel"
        trace kernels one.json --sample 50 --jobs 1 -o "$PWD/one.reel" -- "${arguments[@]}"
        WARPREEL_STRESS_JOBS=1 trace kernels many.json --sample 50 --jobs 3 -o "$PWD/many.reel" \
            -- "${arguments[@]}"
        cmp one.reel many.reel
    done
}

test_a_timeout_suggests_a_sample() {
    trace kernels report.json --timeout 1 --jobs 1 -- naive_product 4096
    expect_status 1
    expect_match "$STDERR" 'timeout of 1 s .*; --sample [0-9]+ would take about'
}

test_sample_is_refused_where_it_has_no_meaning() {
    run warpreel run --sample 8 --engine gpu scan.cu
    expect_status 2
    expect_stderr '--sample needs --engine cpu'
    run warpreel run --sample 0 scan.cu
    expect_stderr '--sample takes at least 1'
    run warpreel grade map --sample 8
    expect_stderr "unknown option '--sample'"
}

run_tests "$@"
