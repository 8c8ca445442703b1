#!/usr/bin/env bash
# warpreel grade, on the usual paths. tests/slow/submissions_test.sh has the unusual files.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

test_a_solution_earns_full_marks_in_the_labs_folder() {
    cp -r "$SQUARES" .
    cd squares || return
    solved starter.cu
    run warpreel grade
    expect_status 0
    expect_stdout 'Score: 100 / 100'
    expect_stdout 'compiled with clang'
}

test_a_submission_cannot_use_the_driver_api_or_nvrtc() {
    local call
    for call in 'cuInit(0)' 'nvrtcCompileProgram(made(), 0, 0)'; do
        solved mine.cu
        cat >>mine.cu <<EOF
#include <cuda.h>
#include <nvrtc.h>
static nvrtcProgram made() { nvrtcProgram p; nvrtcCreateProgram(&p, "", 0, 0, 0, 0); return p; }
int early = $call;
EOF
        run warpreel grade "$SQUARES" mine.cu
        expect_stdout 'Score: 0 / 100'
        expect_match <(tr -s ' \n' ' ' <"$STDOUT") "${call%%(*} needs the driver API or NVRTC"
    done
}

test_a_wrong_value_is_shown_with_its_line_and_the_command_opens_it() {
    changed mine.cu 's/out\[i\] = in\[i\] \* in\[i\]/out[i] = in[i] * in[i] + (i == 20)/'
    run warpreel grade "$SQUARES" mine.cu
    expect_status 1
    expect_stdout '"small" (n = 37)'
    expect_match "$STDOUT" 'mine.cu:6'
    expect_stdout 'expected'
    local command
    command=$(sed -n 's/^See the first failure: //p' "$STDOUT")
    expect_match <(echo "$command") 'warpreel view squares-failure.reel .*out\[20\].* --view arrays'
    need_viewer
    eval "$command"
    expect_file squares-failure-view.html
}

test_a_missed_target_has_its_figure_and_its_line() {
    strided mine.cu
    grade_json "$SQUARES" mine.cu
    expect_json "$STDOUT" '[.score, .cause]' '[85,"inefficient"]'
    expect_json "$STDOUT" '.criteria[3] | [.figure, .full, .location.line]' '[8,1.5,6]'
}

test_every_lab_has_its_parts() {
    local lab part
    expect_equal "$(warpreel grade --list | wc -l)" 25 labs
    for lab in "$ROOT"/labs/*/; do
        for part in Allow '## The idea' '(picture.png)' '## Your task' 'The case' \
            '## Run it and look' '## Marks' '## Hints' ' questions'; do
            expect_in "$lab/README.md" "$part"
        done
        while read -r part; do
            expect_in "$lab/README.md" "$part"
        done < <(jq -r '.criteria[] | "| \(.name) | \(.points) |"' "$lab/rubric.json")
        expect_file "$lab/picture.png"
        expect_file "$ROOT/solutions/$(basename "$lab").md"
        expect_not_in "$lab/starter.cu" 'warpreel_'
        part=("$ROOT/tests/labs/$(basename "$lab")"/wrong_*.cu)
        ((${#part[@]} >= 2)) || fail "$lab has too few wrong submissions"
    done
}

test_a_mistake_in_a_rubric_is_named_with_its_place() {
    local filter message
    while IFS='~' read -r filter message; do
        rubric_with "$filter"
        run warpreel check-lab squares
        expect_status 2
        expect_stderr "$message"
    done <<'EOF'
.criteria[2].points = "15"~criterion 3 ("Short span"): "points" must be a number
.criteria[3].cases = ["huge"]~criterion 4 ("Coalesced"): "cases" has "huge"
.criteria[3].ful = 1~"ful" is not a valid key here
.criteria[3].count = "32 * (sectors"~criterion 4 ("Coalesced"): "count"
.cases[1].name = "empty"~case 2 ("empty"): "name" is already used by an earlier case
.format = 3~newer than this warpreel reads
EOF
    sed 's/"n": 32768}/&,/' "$SQUARES/rubric.json" >labs/squares/rubric.json
    run warpreel grade squares
    expect_status 2
    expect_match "$STDERR" 'rubric.json:12:[0-9]+: .*no comma after the last item'
}

test_an_unknown_lab_or_file_is_named() {
    run warpreel grade device-scam
    expect_status 2
    expect_stderr 'device-scan'
    run warpreel grade map nothing.cu --format json
    expect_status 2
    expect_stderr nothing.cu
}

run_tests "$@"
