#!/usr/bin/env bash
# What the programs of the gallery say in their comments, checked against their counters.
# Each function lesson_TOPIC_NAME becomes a case for each compiler.
# shellcheck source=tests/e2e/gallery.sh
source "$(dirname "$0")/../e2e/gallery.sh"

# total NAME SIZE FILTER: a launch's counter, added up over the demo's launches.
total() {
    trace "$1" "$2"
    jq "[.launches[] | $3] | add" report.json
}

# expect_less SMALL LARGE WHAT
expect_less() {
    (($1 < $2)) || fail "$3 with $COMPILER: expected $1 to be less than $2"
}

CONFLICTS='.shared_load.bank_conflicts + .shared_store.bank_conflicts'
SECTORS='.global_load.sectors + .global_store.sectors'
ATOMICS=.global_atomic.operations

lesson_execution_aligned_and_short_branches_do_not_diverge() {
    trace divergence-aligned
    expect_first .divergent_branches 0
    trace predication
    expect_first .divergent_branches 0
}

lesson_execution_uneven_loops_leave_lanes_idle() {
    trace uneven-loop
    expect_first '.divergent_branches > 4 and .lane_utilization < 0.8' true
}

lesson_execution_few_blocks_lengthen_the_span() {
    trace few-blocks
    expect_json report.json '.launches | .[0].work == .[1].work and .[0].span > 3 * .[1].span' true
}

lesson_execution_more_warps_hide_the_wait_for_memory() {
    local demo
    for demo in few-blocks occupancy; do
        trace "$demo"
        expect_json report.json '[.launches[-2:][].estimate] | .[0].limited_by == "latency" and
            .[0].occupancy <= 0.25 and .[1].occupancy == 1 and .[0].ns > 1.5 * .[1].ns' true
    done
}

lesson_memory_the_access_pattern_sets_the_sectors() {
    local pair
    for pair in coalesced:4 shifted:5 strided:16 array-of-structs:16 struct-of-arrays:4; do
        trace "${pair%:*}"
        expect_first .global_load.sectors "${pair#*:}"
    done
}

lesson_memory_a_tile_coalesces_and_padding_ends_its_conflicts() {
    trace transpose-naive
    expect_first '[.global_load.sectors, .global_store.sectors]' '[128,1024]'
    trace transpose-tiled
    expect_first "[$SECTORS, $CONFLICTS]" '[256,992]'
    trace transpose-padded
    expect_first "[$SECTORS, $CONFLICTS]" '[256,0]'
}

lesson_memory_a_tiled_product_loads_each_value_once_for_a_tile() {
    trace product-cublas
    expect_first '.global_load.requests * 32' $((2 * 16 * 16 * 16 / 8))
    expect_json report.json '[.operations[] | .function | values]' '["cublasSgemm"]'
}

lesson_memory_vector_loads_take_one_request() {
    trace vector-loads
    expect_first '.global_load | [.requests, .sectors]' '[1,16]'
}

lesson_memory_each_space_has_its_own_requests() {
    trace local-array
    expect_first '.local_requests > 0' true
    trace constant-broadcast
    expect_first .constant_requests 3
    trace texture-fetch
    expect_first '[.texture_requests, .divergent_branches]' '[2,1]'
}

lesson_host_streams_overlap() {
    # Each half of the operations is one way of doing the job.
    local lasts='def lasts: (map(.end_ns) | max) - (map(.start_ns) | min);'
    trace streams
    expect_json report.json "$lasts .operations | (.[12:] | lasts) < 0.7 * (.[:12] | lasts)" true
}

lesson_host_two_devices_share_the_work() {
    trace two-devices
    expect_json report.json '[.launches[].device] | unique' '[0,1]'
}

lesson_host_known_weights_save_loads() {
    trace specialize 64
    expect_json report.json '[.launches[].global_load.requests]' '[20,6]'
}

lesson_host_the_last_block_saves_a_launch() {
    trace last-block
    expect_json report.json '.launches | map(.grid[0])' '[4]'
}

lesson_fold_sequential_addressing_neither_diverges_nor_conflicts() {
    expect_less $((4 * $(total reduce-sequential 256 .divergent_branches))) \
        "$(total reduce-interleaved 256 .divergent_branches)" 'divergent branches'
    expect_less 0 "$(total reduce-conflicted 256 "$CONFLICTS")" 'bank conflicts'
    trace reduce-sequential 256
    expect_first "[.combines, $CONFLICTS]" '[255,0]'
}

lesson_fold_shuffles_need_no_barrier() {
    trace reduce-shuffle
    expect_first '[.shuffles, .barriers]' '[5,0]'
}

lesson_fold_fusing_halves_the_bytes() {
    expect_equal "$(total dot-two-passes 1024 "32 * ($SECTORS)")" 16384 bytes
    expect_equal "$(total dot-fused 1024 "32 * ($SECTORS)")" 8192 bytes
}

lesson_fold_a_missing_barrier_is_a_race() {
    run warpreel_from_root demo reduce-racy --compiler "$COMPILER" -o "$PWD/racy.reel"
    expect_status 0
    expect_stderr 'error: shared-race'
}

lesson_scan_combines_follow_the_formulas() {
    local size logarithm
    for logarithm in 6 8 10; do
        size=$((1 << logarithm))
        expect_equal "$(total blelloch $size .combines)" $((2 * (size - 1))) 'tree combines'
        expect_equal "$(total hillis-steele $size .combines)" $((size * (logarithm - 1) + 1)) \
            'flat combines'
    done
}

lesson_scan_padding_ends_bank_conflicts() {
    expect_less 100 "$(total blelloch 256 "$CONFLICTS")" 'bank conflicts'
    expect_equal "$(total blelloch-padded 256 "$CONFLICTS")" 0 'padded bank conflicts'
}

lesson_scan_warp_scans_take_five_rounds() {
    trace scan-warp
    expect_first "$(rounds scan)" 5
    trace scan-128
    expect_first '.steps | map(.rounds)' '[5,2,1]'
    trace scan-1024
    expect_first '.steps | map([.phase, .rounds])' '[["scan warps",5],["scan totals",5],["add",1]]'
}

lesson_scan_more_workers_shorten_the_span() {
    expect_less "$(total scan-workers 1024 .span)" "$(total scan-two-workers 1024 .span)" span
}

lesson_scan_look_back_halves_the_sectors() {
    expect_less $((19 * $(total scan-look-back 65536 "$SECTORS"))) \
        $((10 * $(total scan-three-passes 65536 "$SECTORS"))) sectors
}

lesson_segments_the_tree_does_fewer_combines() {
    expect_less "$(total segmented-tree 256 .combines)" "$(total segmented-flat 256 .combines)" \
        combines
}

lesson_segments_uneven_rows_need_a_warp_or_a_scan() {
    expect_less $((4 * $(total spmv-warp 256 .span))) "$(total spmv-thread 256 .span)" span
    expect_first '.lane_utilization < 0.3' true
    trace spmv-scan 1024
    expect_json report.json '[.launches[].lane_utilization] | min > 0.6' true
}

lesson_moving_ordered_indices_save_sectors() {
    expect_less $((4 * $(total gather-ordered 4096 .global_load.sectors))) \
        "$(total gather-random 4096 .global_load.sectors)" sectors
    expect_less $((7 * $(total scatter-ordered 4096 .global_store.sectors))) \
        "$(total scatter-random 4096 .global_store.sectors)" sectors
}

lesson_moving_sorting_replaces_atomics() {
    expect_equal "$(total scatter-add-atomic 1024 .global_atomic.collisions)" 896 collisions
    expect_equal "$(total scatter-add-sorted 1024 "$ATOMICS")" 0 atomics
}

lesson_studies_a_lock_for_each_cell_takes_fewer_attempts() {
    expect_less $((4 * $(total particles-cell-locks 256 "$ATOMICS"))) \
        "$(total particles-one-lock 256 "$ATOMICS")" 'attempts at a lock'
}

lesson_studies_avoiding_atomics_costs_work_or_memory() {
    expect_equal "$(total particles-by-cell 256 "$ATOMICS")" 0 atomics
    expect_first '.work >= 16 * 256' true
    expect_equal "$(total particles-private 256 "$ATOMICS")" 16 atomics
    expect_stdout 'room for 4096 particles'
    expect_equal "$(total particles-sorted 256 "$ATOMICS")" 0 atomics
    expect_stdout 'room for 256 particles'
}

lesson_studies_private_or_sorted_histograms_need_fewer_atomics() {
    expect_equal "$(total histogram-global 1024 "$ATOMICS")" 1024 atomics
    expect_equal "$(total histogram-private 1024 "$ATOMICS")" 40 atomics
    expect_equal "$(total histogram-sorted 1024 "$ATOMICS")" 0 atomics
}

lesson_tuned_scan_runs_few_instructions_and_requests() {
    expect_less $((5 * $(total tuned-scan 65536 .warp_instructions))) \
        "$(total scan-look-back 65536 .warp_instructions)" instructions
    # One read and one write of each value, 512 bytes to a request.
    trace tuned-scan 65536
    expect_first '[.global_load.requests, .global_store.requests] | map(. / 512 | floor)' '[1,1]'
}

lesson_tuned_histogram_has_no_collisions() {
    trace tuned-histogram 65536
    expect_first '.shared_atomic | [.operations, .collisions]' '[65536,0]'
}

# Of 2 n^3 loads, a tile of 16 leaves one in 16 global. A patch of 2 by 2 halves both kinds.
lesson_tiling_products_reuse_what_they_load() {
    local lanes='[.global_load.requests, .shared_load.requests] | map(32 * .)' loads=$((2 * 64 ** 3))
    trace matmul-naive 64
    expect_first "$lanes" "[$loads,0]"
    trace matmul-tiled 64
    expect_first "$lanes" "[$((loads / 16)),$loads]"
    trace matmul-registers 64
    expect_first "$lanes" "[$((loads / 32)),$((loads / 2))]"
}

# Along a side of 32, windows of 5 cover 5 * 32 - 6 pixels. Each of 4 tiles has 20 by 20 cells, of
# which 18 by 18 are in the image. Work also counts the stores, and 25 shared loads for each pixel.
lesson_tiling_a_convolution_loads_a_tile_and_its_halo_once() {
    expect_equal "$(total convolution-naive 32 .work)" $(((5 * 32 - 6) ** 2 + 32 ** 2)) 'naive work'
    expect_equal "$(total convolution-tiled 32 .work)" $((4 * (18 ** 2 + 20 ** 2) + 26 * 32 ** 2)) \
        'tiled work'
}

# The scores fill 512 sectors. Each row's maximum and sum are stored once and loaded once.
lesson_fold_online_softmax_makes_three_passes_of_five() {
    expect_equal "$(total softmax-passes 64 "$SECTORS")" $((5 * 512 + 4 * 64)) sectors
    expect_equal "$(total softmax-online 64 "$SECTORS")" $((3 * 512)) 'online sectors'
}

# A search of 1,023 values takes 10 probes. On the path a probe is 2 loads, and serves 4 outputs of
# at most 3 loads and a store each.
lesson_moving_a_merge_path_shares_its_searches() {
    expect_equal "$(total merge-ranks 2046 .work)" $((2046 * (10 + 2))) work
    expect_less "$(total merge-path 2046 .work)" $((2046 * (20 / 4 + 4))) work
    expect_first '.global_store | .sectors / .ideal_sectors | round' 4
}

# The usual graph has 9 vertices in 5 levels, and 11 edges. Each vertex but the first is counted.
lesson_moving_a_frontier_follows_each_edge_once_from_each_end() {
    expect_equal "$(total bfs-frontier 9 "$ATOMICS")" $((2 * 11 + 8)) atomics
    expect_stdout 'levels      0   1   1   2   2   2   3   3   4'
    expect_equal "$(total bfs-levels 9 "$ATOMICS")" 8 atomics
    expect_json report.json '.launches | length' 5
    expect_less $((4 * $(total bfs-frontier 512 .work))) "$(total bfs-levels 512 .work)" work
}

# A lesson's kind is its topic.
for lesson in $(compgen -A function lesson_); do
    name=${lesson#lesson_}
    add_compiler_cases "${name%%_*}" "$name" "$lesson"
done

# Two matrices of 64 by 64 halves have 512 sectors. Each of the pipeline's 4 blocks reads half of them
# once. Without shared memory, twice as many warps read each tile, and waste half of every sector.
test_a_pipelined_product_reads_a_quarter_of_the_sectors() {
    local counts='[.global_load.sectors, .shared_load.bank_conflicts, .estimate.tensor_flops]'
    trace matmul-wmma
    expect_first "$counts" "[4096,0,$((2 * 64 ** 3))]"
    trace matmul-pipelined
    expect_first "$counts" "[1024,0,$((2 * 64 ** 3))]"
}

run_tests "$@"
