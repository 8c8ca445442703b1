#!/usr/bin/env bash
# Labs with real floats, data files, bonus points and criteria that a person marks.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

GAMMA=$DATA/format-2/labs/gamma
SOLUTION=$DATA/format-2/solutions/gamma.cu

# gamma_with FILTER: a copy of the sample in ./labs, with its rubric changed by jq.
gamma_with() {
    mkdir -p labs solutions
    cp -r "$GAMMA" labs
    cp "$SOLUTION" solutions
    jq "$1" "$GAMMA/rubric.json" >labs/gamma/rubric.json
}

expect_feedback() {
    jq -r .feedback "$STDOUT" | tr -s ' \n' ' ' >said.txt
    expect_match said.txt "$1"
}

result() {
    jq -c "$1" "$STDOUT"
}

test_the_sample_is_ready_and_needs_its_tolerance() {
    run warpreel check-lab "$GAMMA"
    expect_status 0
    expect_match "$STDOUT" 'Score +100 +85 +0'
    gamma_with 'del(.tolerance)'
    run warpreel check-lab gamma
    expect_status 1
    expect_stdout '"tolerance":'
    echo 'float correct(const float *, float *, int, float) { return 1; }' >idle.cu
    run warpreel check-lab gamma --solution idle.cu
    expect_status 1
    expect_not_in "$STDOUT" tolerance
    gamma_with '.tolerance.absolute = 2'
    run warpreel check-lab gamma --quick
    expect_stdout 'zeros are within the tolerance'
}

test_check_lab_warns_of_a_loose_tolerance_and_of_capped_counts() {
    gamma_with '.tolerance.relative = 0.9 | .criteria += ([["Flat", "min(wavefronts, 1)"],
        ["Capped", "min(span, 900)"], ["Any", "min(bank_conflicts, 1)"]] |
        map({name: .[0], count: .[1], points: 1, kind: "total", cases: ["ramp"],
             full: (if .[0] == "Any" then 0 else 950 end),
             zero: (if .[0] == "Any" then 1 else 2000 end)}))'
    run warpreel check-lab gamma --quick
    expect_stdout 'may be off by 10%'
    expect_stdout '"Flat": the count is the same'
    expect_stdout '"Capped": the figure cannot pass 900,'
    expect_not_in "$STDOUT" '"Any": the'
}

test_check_lab_warns_of_an_expected_nan() {
    gamma_with .
    sed -i 's/pow(in/pow(-in/' labs/gamma/cases.c
    sed -i 's/log2f(in/log2f(-in/' solutions/gamma.cu
    jq '.cases[1].gamma = 1.5' "$GAMMA/rubric.json" >labs/gamma/rubric.json
    run warpreel check-lab gamma --quick
    expect_stdout 'In the case "ramp", NaN is expected in out'
}

test_feedback_shows_the_error_against_the_tolerance() {
    changed off.cu 's/out\[i\] = value;/out[i] = i == 2 ? NAN : value + (i == 4) * 0.5f + 5e-5f;/'
    grade_json "$GAMMA" off.cu
    expect_feedback '2 of the 42 values of out are wrong'
    expect_feedback 'tolerance is 0.0001 \+ 0.0001 \* \|expected\|. The furthest outside it, out\[4\], is off by 0.5,'
    expect_feedback 'error allowed .* nan - - <- first wrong .*out\[2\] was last written'
    changed sum.cu 's/return sum/return sum + 0.25f/'
    grade_json "$GAMMA" sum.cu
    expect_feedback 'Your value is off by 0.25, where 0.001[0-9]* is allowed'
}

# The device copies "in" to "out", so cases.c chooses both sides of each comparison.
test_special_values_and_any_order() {
    gamma_with '.criteria |= .[:1] | .cases = [range(8) | {name: "c\(.)", k: .}]'
    echo 'void lab_run() { copy<<<1, 4>>>(lab_array<float>("in"), lab_array<float>("out")); }' \
        >labs/gamma/driver.cu
    echo '__global__ void copy(float *in, float *out) { out[threadIdx.x] = in[threadIdx.x]; }' |
        tee labs/gamma/starter.cu >copy.cu
    cat >labs/gamma/cases.c <<'END'
#include <math.h>
#include <warpreel_cases.h>
static const float PAIRS[][2][4] = {
    {{NAN, INFINITY, -0.0f, 1000.09f}, {-NAN, INFINITY, 0, 1000}},
    {{1000.11f}, {1000}},
    {{3e38f}, {INFINITY}},
    {{-INFINITY}, {INFINITY}},
    {{0}, {NAN}},
    {{NAN, 1e-5f, -2.0001f, -1}, {-1.0001f, -1e-5f, -NAN, -2}},
    {{-1e-5f, -2, 3, -1}, {-1, 1e-5f, 3, -2}},
    {{1, 1, 2, 3}, {3, 2.0001f, 2, 1}}};
void lab_case(void) {
    memcpy(lab_input(float, "in", 4), PAIRS[lab_number("k")][0], 16);
    memcpy(lab_output(float, "out", 4), PAIRS[lab_number("k")][1], 16);
    if (lab_number("k") >= 5)
        lab_any_order("out", (int[]){0, 4}, 1);
}
END
    grade_json gamma copy.cu
    expect_equal "$(result '[.cases[] | select(.right) | .name]')" '["c0","c5","c6"]'
    run warpreel grade gamma copy.cu --case c7 --no-page
    expect_stdout '1 of the 4 values of out is wrong'
    expect_file gamma-c7.reel
}

test_a_tolerance_does_not_excuse_computing_on_the_host() {
    cat >host.cu <<'END'
#include <cmath>
float correct(const float *in, float *out, int n, float gamma) {
    float values[64], sum = 0;
    cudaMemcpy(values, in, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        sum += values[i] = powf(values[i], gamma);
    cudaMemcpy(out, values, n * sizeof(float), cudaMemcpyHostToDevice);
    return sum;
}
END
    grade_json "$GAMMA" host.cu
    expect_equal "$(result '[.cause, .score, .criteria[4].score]')" '["host-computing",0,null]'
}

# 0x3fa50000 has the byte that hides values from host code, and its neighbour below has not.
test_host_code_may_move_inexact_results() {
    gamma_with '.criteria |= .[:1] | .cases |= .[:1]'
    echo 'void lab_run() { fill(lab_array<float>("out")); }' >labs/gamma/driver.cu
    cat >labs/gamma/cases.c <<'END'
#include <warpreel_cases.h>
void lab_case(void) {
    float *out = lab_output(float, "out", 128);
    lab_on_host("out");
    for (int i = 0; i < 128; i++)
        out[i] = 0x1.49fffep0f;
}
END
    tee labs/gamma/starter.cu >moved.cu <<'END'
#include <cstring>
__global__ void set(float *values) { values[threadIdx.x] = __int_as_float(0x3fa50000); }
void fill(float *out) {
    float *values, staged[64];
    cudaMalloc(&values, sizeof staged);
    set<<<1, 64>>>(values);
    cudaMemcpy(out, values, sizeof staged, cudaMemcpyDeviceToHost);
    cudaMemcpy(staged, values, sizeof staged, cudaMemcpyDeviceToHost);
    memcpy(out + 64, staged, sizeof staged);
}
END
    expect_full_marks gamma moved.cu
    sed 's/memcpy(out + 64.*/for (int i = 0; i < 64; i++) out[64 + i] = staged[i] * 1.00001f;/' \
        moved.cu >computed.cu
    grade_json gamma computed.cu
    expect_equal "$(result .cause)" '"host-computing"'
}

test_shared_memory_and_occupancy_are_counted_and_a_missed_bonus_is_no_failure() {
    changed small.cu 's/threads = 256/threads = 32/; s/, threads>>>/, threads, 110>>>/'
    grade_json "$GAMMA" small.cu
    # 110 bytes over a gamma of 2.2; 32 blocks of one warp, on an SM of 64 warps.
    expect_equal "$(result '[.criteria[2, 3].figure, .score, .max_score]')" '[50,50,80,100]'
    run warpreel grade "$GAMMA" small.cu --no-page
    expect_status 0
    expect_stdout 'threads, 110>>>'
    expect_stdout '"ramp" (gamma = 2.2)'
    run warpreel grade "$GAMMA" small.cu --format junit
    expect_stdout 'failures="0"'
}

test_a_manual_criterion_is_pending_in_every_format() {
    grade_json "$GAMMA" "$SOLUTION"
    expect_equal "$(result '[.score, .pending_points, (.criteria[4] | .score, .pending)]')" \
        '[85,20,null,true]'
    expect_feedback 'Report \? / 20 pending.* Score: 85 / 100 Pending'
    run warpreel grade "$GAMMA" "$SOLUTION" --format junit
    expect_stdout '<skipped message="pending'
    run warpreel grade "$GAMMA" "$SOLUTION" --format autolab --weak-isolation
    expect_equal "$(tail -n 1 "$STDOUT" | jq -c '.scores | [.Occupancy, has("Report")]')" '[5,false]'
    run warpreel grade "$GAMMA" "$SOLUTION" --format gradescope --weak-isolation
    expect_equal "$(result '[.tests[3, 4] | .name, .score, .max_score]')" \
        '["Occupancy",5,0,"Report (pending)",null,null]'
    run warpreel grade "$GAMMA" "$SOLUTION" --format prairielearn --weak-isolation
    expect_equal "$(result '[.score, .tests[4].points, (.message | test("Pending"))]')" '[1,null,true]'
}

test_a_class_has_no_mark_until_the_overrides_give_the_manual_ones() {
    solved in/ann/lab.cu
    solved in/bo/lab.cu
    printf '%s\n' student,report,reason 'ann,21,Read' >mine.csv
    run warpreel class "$GAMMA" in -o out --overrides mine.csv --weak-isolation
    expect_stderr "mine.csv:2: the mark '21' for 'Report' should be a number from 0 to 20"
    sed -i s/21/17.5/ mine.csv
    run warpreel class "$GAMMA" in -o out --overrides mine.csv --weak-isolation
    expect_in out/grades.csv 'ann,,102.5,100,50,20,10,5,17.5'
    expect_match out/grades.csv '^bo,,,100,50,20,10,5,$'
    expect_match out/notes.csv '^bo,,undecided,.*Pending: ""Report""'
    expect_stdout 'before any manual mark,'
    expect_match out/feedback/ann/feedback.txt '^  Report +17.5 / 20 +marked by a person$'
    expect_in out/feedback/ann/feedback.txt 'Score: 102.5 / 100'
    expect_not_in out/feedback/ann/feedback.txt ending
    expect_in out/feedback/bo/feedback.txt 'up to 20 more'
    printf '%s\n' student,score,reason 'bo,90,Agreed' >mine.csv
    run warpreel class "$GAMMA" in -o out --overrides mine.csv --weak-isolation
    expect_match out/feedback/ann/feedback.txt 'Report +\? / 20 +pending'
    expect_in out/feedback/ann/feedback.txt 'The work alone: 85 / 100'
    expect_not_in out/feedback/bo/feedback.txt ending
}

test_a_kit_has_only_public_data_and_a_bundle_has_all() {
    gamma_with '.cases[1].files.mask = "mask.png"'
    echo pixels >labs/gamma/mask.png
    run warpreel kit gamma -o kit
    expect_status 0
    expect_equal "$(cd kit/labs/gamma && echo data/* ./*.png)" 'data/ramp.pgm ./*.png'
    expect_not_in kit/labs/gamma/rubric.json secret
    grade_json kit/labs/gamma "$SOLUTION"
    expect_equal "$(result .score)" 85
    run warpreel bundle gamma -o bundle.zip
    expect_status 0
    expect_equal "$(unzip -Z1 bundle.zip | grep -c 'labs/gamma/.*\.p[gn][mg]$')" 3
}

test_what_a_failing_cases_c_printed_is_shown() {
    local ending
    for ending in 'exit(3)' 'abort()' 'lab_number("gamma")'; do
        gamma_with .
        sed -i "s/double sum = 0;/& printf(\"n is %d\", n); $ending;/" labs/gamma/cases.c
        run warpreel check-lab gamma
        expect_status 2
        expect_stderr 'n is 45'
    done
    expect_stderr 'gamma is not a whole number: use lab_real'
    gamma_with .
    truncate -s -1 labs/gamma/data/ramp.pgm
    run warpreel check-lab gamma
    expect_stderr 'image does not have as many pixels'
}

test_a_bad_value_is_named() {
    local filter message
    while IFS='~' read -r filter message; do
        gamma_with "$filter"
        run warpreel check-lab gamma
        expect_status 2
        expect_stderr "$message"
    done <<'END'
.tolerance = 0.1~"tolerance" must be like
.tolerance.absolute = -1~"tolerance": "absolute" must be a number from 0 up
.tolerance.relative = 1~"relative" must be below 1
.tolerance.ulps = 1~"ulps" is not a valid key
.format = 1~"tolerance" needs "format": 2
.cases[0].gamma = "2.2"~"gamma" must be a number
.cases[0].files = ["data/ramp.pgm"]~"files" must be like
.cases[0].files.image = "../../solutions/gamma.cu"~is not a file in the lab's folder
.cases[0].files.image = "rubric.json"~is one of the lab's own sources
.criteria[1].per = "max(n)"~"per": expected a comma
.criteria[1].count = "time + max(0, 100 - sectors)"~"count" must add up counters
.criteria[1].per = "min(n, 0)"~"per" is 0 in the case "ramp"
.criteria[4].name = "Score"~"name" is already a column
.criteria[4].name = "max_score"~"name" is already a column
.criteria += [.criteria[4] | .name = "report"]~"name" is already a column
.criteria[1].bonus = true~"needs" names a bonus
.criteria[0].bonus = 1~"bonus" must be true or false
.criteria |= .[4:]~neither manual nor a bonus
END
}

run_tests "$@"
