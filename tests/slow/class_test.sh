#!/usr/bin/env bash
# warpreel class on real work: its results, interruptions and regrades; and check-lab's refusals.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

class() {
    run warpreel class squares in -o out "$@"
    expect_status 0
}

test_a_killed_run_resumes_and_gives_every_result() {
    rubric_with .
    mixed_class in
    "$WARPREEL" class squares in -o out --jobs 1 >/dev/null 2>&1 &
    for _ in {1..1200}; do
        [[ ! -e out/results/bo.json ]] || break
        sleep 0.1
    done
    run warpreel class squares in -o out
    expect_stderr 'is already running in out'
    kill -KILL $!
    wait || true
    local before
    before=$(stat -c %i,%y out/results/ann.json)
    class
    expect_match "$STDOUT" '[1-6] graded now, [2-7] graded before, 0 not graded'
    expect_equal "$(stat -c %i,%y out/results/ann.json)" "$before" "ann's result"
    expect_equal "$(scores_in out)" "$MIXED_SCORES"
    expect_in out/grades.csv \
        'student,id,score,max_score,Right answers,No errors,Short span,Coalesced'
    expect_in out/grades.csv 'bo,,85,100,50,20,15,0'
    expect_in out/feedback/flo/feedback.txt 'warpreel view failure.reel'
    warpreel report out/feedback/flo/failure.reel >/dev/null
    cmp out/sources/gus/lab.cu in/gus/nested/lab.cu
    expect_in out/summary.html 'Coalesced&quot; <small>2 students'
    expect_in out/summary.html 'The median is <b>85</b>'
}

test_a_change_to_any_input_regrades_and_changed_marks_are_listed() {
    rubric_with .
    solved in/ann/lab.cu
    strided in/bo/lab.cu
    class
    class
    expect_stdout '0 graded now, 2 graded before'
    expect_stdout 'No marks moved'
    strided in/ann/lab.cu
    class
    expect_stdout '1 graded now, 1 graded before'
    expect_stdout 'ann: 100 -> 85 (Coalesced 15 -> 0)'
    rubric_with '.criteria[3].zero = 14.5'
    class --student bo
    expect_stdout 'bo: 85 -> 92.5 (Coalesced 0 -> 7.5)'
    expect_stdout 'ann: This grade is out of date'
    class
    expect_stdout '1 graded now'
    expect_equal "$(scores_in out)" '92.5 92.5'
    rm -r in/bo
    class --seed other
    expect_stdout '1 graded now'
    expect_stdout 'bo was in an earlier download'
    jq '.stamp.version = "0.0.1"' out/results/ann.json >older && mv older out/results/ann.json
    class --seed other
    expect_stdout '1 graded now'
    need nvcc
    class --seed other --compiler nvcc
    expect_stdout '1 graded now'
}

test_a_file_can_be_named_when_a_submission_is_ambiguous() {
    rubric_with .
    solved in/ann/second.cu
    strided in/ann/first.cu
    class
    expect_equal "$(scores_in out)" ''
    class --file second.cu
    expect_equal "$(scores_in out)" 100
}

test_check_lab_refuses_a_weak_solution_and_a_finished_starter() {
    rubric_with .
    strided weak.cu
    run warpreel check-lab squares --solution weak.cu
    expect_status 1
    expect_stdout 'the solution loses marks'
    solved labs/squares/starter.cu
    run warpreel check-lab squares
    expect_status 1
    expect_stdout 'the starter earns full marks'
    rubric_with '.criteria[2].count = "spam"'
    run warpreel check-lab squares
    expect_status 2
    expect_stderr 'criterion 3 ("Short span")'
}

run_tests "$@"
