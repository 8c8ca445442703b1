#!/usr/bin/env bash
# The arrays view from the command line, and the expected outputs in a failure's reel.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/viewer.sh"
# shellcheck source=tests/e2e/labs.sh
source "$(dirname "$0")/labs.sh"

arrays() {
    need_viewer
    warpreel export "$@" --view arrays -o out.svg
}

test_a_failure_shows_its_wrong_cells_beside_the_expected_ones() {
    changed wrong.cu 's/in\[i\] \* in\[i\]/i >= 20 \&\& i < 24 ? -7 : &/'
    run warpreel grade "$SQUARES" wrong.cu -o failure.reel
    expect_status 1
    local expected
    expected=$(awk '/first wrong/ { print $3 }' "$STDOUT")
    arrays failure.reel
    expect_in out.svg '>4 wrong<'
    expect_in out.svg "all within out[20..23]. The first, out[20], is -7, and should be $expected."
}

test_an_output_that_a_copy_finishes_is_shown_at_the_end_of_the_case() {
    changed wrong.cu 's/square_each<<<.*;/{ & cudaMemset(out, 255, 4); }/'
    run warpreel grade "$SQUARES" wrong.cu --case small -o failure.reel
    expect_status 1
    arrays failure.reel
    expect_in out.svg 'at the end of the case'
    expect_in out.svg 'out[0] is -1, and should be'
}

test_an_output_made_in_pieces_opens_at_its_wrong_cells_with_the_indexes_of_the_feedback() {
    local piece='square_each<<<1, 256>>>(in + (i == 256 ? 0 : i), out + i, n - i);'
    changed wrong.cu "s/square_each<<<.*;/for (int i = 0; i < n; i += 256) $piece/"
    run warpreel grade "$SQUARES" wrong.cu --case odd -o failure.reel
    expect_match "$STDOUT" 'out\[256\] .*first wrong'
    arrays failure.reel
    expect_in out.svg 'launch 1 of 4'
    expect_in out.svg 'points to out[256]'
    expect_in out.svg 'all within out[256..511]. The first, out[256], is'
    arrays failure.reel --launch 3
    expect_in out.svg 'The first, out[256], is'
    arrays failure.reel --launch 0
    expect_in out.svg 'written after this'
    expect_not_in out.svg unwritten
}

test_a_failure_of_a_few_cells_opens_in_the_dataflow() {
    changed wrong.cu 's/in\[i\] \* in\[i\]/& + 1/'
    run warpreel grade "$SQUARES" wrong.cu -o failure.reel
    expect_match "$STDOUT" "warpreel view failure.reel --launch 0 --cell 'out\[0\]'$"
}

test_a_wrong_answer_with_an_error_opens_at_the_finding() {
    changed wrong.cu 's/out\[i\] = .*;/{ __shared__ int s[256]; out[i] = s[threadIdx.x] + 7; }/'
    run warpreel grade "$SQUARES" wrong.cu -o failure.reel
    expect_match "$STDOUT" "warpreel inspect failure.reel --launch 0 --cell 'out\[0\]'$"
    expect_match "$STDOUT" 'warpreel view failure.reel --finding 0$'
    arrays failure.reel --cell 'out[0]'
    expect_in out.svg 'out[0] = undefined'
    expect_in out.svg '(holds 7; expected'
    expect_in out.svg 'out[0] is undefined (holds 7), and should be'
}

test_a_graded_reel_names_the_grade_command_that_records_a_block() {
    changed wrong.cu 's/in\[i\] \* in\[i\]/& + (i == 4)/'
    run warpreel grade "$SQUARES" wrong.cu --case large -o failure.reel
    export XDG_CACHE_HOME=$PWD/stranger
    run warpreel export failure.reel --block 2 -o out.svg
    expect_stderr 'wrong.cu --case large --record-block 2`'
    # shellcheck disable=SC2016 # the backquotes are the message's
    run eval "$(sed -n 's/.*`\(warpreel grade .*\)`.*/\1/p' "$STDERR") -o fuller.reel"
    arrays fuller.reel --block 2
    expect_in out.svg 'block 2 of'
}

test_a_hidden_case_leaves_no_expected_output() {
    changed wrong.cu 's/in\[i\] \* in\[i\]/& + (n == 5003)/'
    grade_json "$SQUARES" wrong.cu --others --keep kept
    expect_in kept/feedback.txt 'A hidden case has'
    expect_no_file kept/failure.reel
}

test_the_sample_of_format_2_with_arrays_opens() {
    arrays "$DATA/format-2-arrays.reel"
    expect_in out.svg 'all within out[20..23]. The first, out[20], is -7'
}

test_options_choose_the_shape_and_the_colouring() {
    arrays "$(program_reel arrays)" --shape C=32x128 --metric reads
    expect_in out.svg '32 × 128, global'
    expect_in out.svg ': 1 to 4 times'
    run warpreel export "$(program_reel arrays)" --shape C=64 -o out.svg
    expect_status 2
    expect_in "$STDERR" 'a shape is NAME=ROWSxCOLUMNS'
    run warpreel export "$(program_reel arrays)" --shape D=2x2 -o out.svg
    expect_status 2
    expect_in "$STDERR" "no recorded launch has an array called 'D'"
}

run_tests "$@"
