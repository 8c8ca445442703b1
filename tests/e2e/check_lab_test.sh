#!/usr/bin/env bash
# Rubrics of format 2, and warpreel check-lab: references, and the search for ways to game a lab.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

RUBRIC=labs/squares/rubric.json

# format_2_with FILTER: a copy of the sample in ./labs, with its rubric changed by jq.
format_2_with() {
    cp -r "$DATA"/format-2/{labs,solutions} .
    jq "$1" "$SQUARES_2/rubric.json" >"$RUBRIC"
}

# expect_said PATTERN: wherever the lines of the output break.
expect_said() {
    tr -s ' \n' ' ' <"$STDOUT" >said.txt
    expect_match said.txt "$1"
}

test_the_sample_of_format_2_is_ready_and_no_change_gains() {
    run warpreel check-lab "$SQUARES_2"
    expect_status 0
    expect_stdout 'No change raises a score'
    expect_not_in "$STDOUT" Warning
    # Each change was really made: it costs time.
    expect_match "$STDOUT" '^    Time +25( +(0|[0-9]+\.[0-9]+)){5} *$'
}

test_a_mistake_in_a_rubric_of_format_2_is_named() {
    local filter message
    while IFS='~' read -r filter message; do
        format_2_with "$filter"
        run warpreel check-lab squares
        expect_status 2
        expect_stderr "$message"
    done <<'EOF'
.cases[3].n = [9, 1]~case 4 ("odd"): "n" must be [LOW, HIGH]
.cases[3].n = [1]~"n" must be [LOW, HIGH]
.cases[3].n = [1, 9, 0]~"n" must be [LOW, HIGH]
.cases[3].n = [-1, 9]~"n" must be [LOW, HIGH]
.cases[3].n = [1, 9.5]~"n" must be [LOW, HIGH]
.cases[3].time = 1~"time" is the name of a counter
.format = 1~"n" is a range, which needs "format": 2
.format = 1 | del(.leaderboard) | .cases |= map(.n = 9)~is "total", which needs "format": 2
.criteria[3].per = "n + bytes"~criterion 4 ("Data moved"): "per" may use only the case's numbers
.criteria[3].count = "sectors - requests"~"count" must add up counters
.criteria[3].count = "sectors / bytes"~"count" must add up counters
.criteria[3].count = "n"~"count" must add up counters
.criteria[3].zero = 1~"zero" must be above "full"
.criteria[2].reference = 0~"reference" must be above 0
.criteria[2].reference = "1"~"reference" must be a number
.criteria[2].cases += ["odd"]~"cases" must name one case
.criteria[2].kind = "level"~"reference" is not a valid key here
EOF
}

test_the_seed_chooses_a_size_in_the_range_and_repeats_it() {
    local seed sizes=()
    format_2_with 'del(.leaderboard) | .cases = [{name: "odd", n: [701, 799, 2]}] |
        .criteria |= .[:1]'
    for seed in 1 2 3 1; do
        run warpreel grade squares labs/squares/starter.cu --seed "$seed"
        expect_match "$STDOUT" '"odd" \(n = 7[0-9][13579]\)'
        sizes+=("$(grep -om 1 'n = 7..' "$STDOUT")")
    done
    expect_equal "${sizes[3]}" "${sizes[0]}" 'the size for the same seed'
    (($(printf '%s\n' "${sizes[@]}" | sort -u | wc -l) > 1)) || fail 'the size is fixed'
}

test_nothing_over_nothing_earns_nothing_except_in_format_1() {
    local format score
    for format in 1 2; do
        score=$((format == 1 ? 15 : 0))
        rubric_with ".format = $format | .cases |= [last] |
            .criteria[3] += {count: \"bank_conflicts\", per: \"shared_requests\"}"
        grade_json squares "$SOLUTION"
        expect_json "$STDOUT" '.criteria[3].score' "$score"
    done
}

test_a_stale_reference_is_refused_and_update_changes_only_its_digits() {
    format_2_with .
    sed 's/0\.0742/0.5/; s/$/\r/' "$SQUARES_2/rubric.json" | tee stale.json >"$RUBRIC"
    run warpreel check-lab squares
    expect_status 1
    expect_said 'Time 0.5 0.07[0-9]* -8[56]%, stale.*add --update'
    run warpreel check-lab squares --update
    expect_status 0
    expect_stdout 'Updated 1 reference'
    sed -E 's/"reference": 0\.07[0-9]*/"reference": 0.5/' "$RUBRIC" | cmp - stale.json ||
        fail 'more than the reference changed'
    expect_json "$RUBRIC" '.criteria[2].reference < 0.08' true
}

test_update_stores_nothing_from_a_wrong_solution_or_from_nvcc() {
    format_2_with '.criteria[2].reference = 0.5'
    changed solutions/squares.cu 's/in\[i\] \* in\[i\]/in[i]/'
    run warpreel check-lab squares --update
    expect_status 2
    expect_stderr 'must first get every case right'
    run warpreel check-lab squares --update --compiler nvcc
    expect_status 2
    expect_stderr 'measured with clang'
    expect_json "$RUBRIC" '.criteria[2].reference' 0.5
}

test_without_a_reference_a_total_is_an_amount_and_loose_targets_are_warned_of() {
    format_2_with 'del(.criteria[2].reference)'
    run warpreel check-lab squares
    expect_status 0
    expect_said '0\.07[0-9]* time per n; the target is at most 2 '
    expect_said 'nearly all its marks when it runs one block at a time. Lower the target of "Time"'
}

test_a_ratio_that_is_diluted_warns_in_format_1_and_fails_in_format_2() {
    local format
    for format in 1 2; do
        rubric_with ".format = $format"
        strided labs/squares/starter.cu
        run warpreel check-lab squares
        expect_status $((format - 1))
        expect_said '"Coalesced": [a-z ]+ raises the score of .*"Coalesced": useless work dilutes'
        expect_said 'the starter unchanged padded .* Coalesced 0 [0-9.]+! [0-9.]+! .*the solution'
        expect_not_in "$STDOUT" 'No change raises a score'
    done
}

test_each_risk_in_a_rubric_is_warned_of() {
    local filter message
    while IFS='~' read -r filter message; do
        rubric_with ".cases |= .[3:] | $filter"
        run warpreel check-lab squares --quick
        expect_status 0
        expect_said "$message"
        expect_not_in "$STDOUT" 'No change raises a score'
    done <<'EOF'
.criteria[2] += {kind: "growth", cases: ["odd", "large"]}~"Short span": fixed busy work flattens
.criteria[2] += {full: 1, zero: 0}~"Short span": where more is better.*No criterion counts time
.criteria[3].count = "bank_conflicts"~"Coalesced": 0 divided by 0.*one thread has no.*another way
.cases[2].n = 8~"large" has a fixed size and a short answer
EOF
}

test_changes_work_beside_a_labs_macros_and_its_limit_on_instructions() {
    format_2_with '.cases[5].instructions = 100000'
    printf '#define %s 1\n' THREADS LANES WORDS ROUNDS >labs/squares/sizes.h
    changed solutions/squares.cu '1i #include "sizes.h"'
    run warpreel check-lab squares
    expect_status 0
    expect_stdout 'No change raises a score'
}

test_a_change_that_cannot_be_tried_is_not_called_harmless() {
    format_2_with .
    changed solutions/squares.cu '1i int warpreel_changes;'
    run warpreel check-lab squares
    expect_status 0
    expect_said 'could not be tried on the solution'
    expect_not_in "$STDOUT" 'No change raises a score'
}

run_tests "$@"
