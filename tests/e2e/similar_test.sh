#!/usr/bin/env bash
# warpreel class: notes on submissions that resemble each other or a published solution.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/class.sh
source "$ROOT/tests/e2e/class.sh"
# shellcheck source=tests/e2e/similar.sh
source "$ROOT/tests/e2e/similar.sh"

FOLD=$ROOT/solutions/06-fold.cu
OWN=$ROOT/tests/data/independent/06-fold/textbook.cu

# expect_notes LAB TEXT [OPTION...]
expect_notes() {
    compare "$1" in out --seed 1 "${@:3}"
    expect_equal "$(resemblances out | paste -s -d ';')" "$2"
}

# invented NUMBER COUNT: statements that share no run of tokens with those of another number.
invented() {
    seq "$1"001 "$(($1 * 1000 + $2))" | sed 's/.*/x = x * & + y;/'
}

test_a_whole_class_that_copied_the_solution_has_a_note_each() {
    mkdir in
    for student in {10..29}; do
        disguise $((student % 4 + 1)) <"$FOLD" >"in/$student.cu"
    done
    cp "$OWN" in/own.cu
    expect_notes fold "$(printf "%s: the lab's solution\n" {10..29} | paste -s -d ';')"
}

test_a_short_solution_is_noted_only_with_its_comments() {
    mkdir in
    { echo '// by ann' && sed 's/^ */\t/; s/$/\r/' "$ROOT/solutions/01-map.cu"; } >in/ann.cu
    sed 's|//.*||' "$ROOT/solutions/01-map.cu" >in/bob.cu
    expect_notes map "ann: the lab's solution"
}

test_gallery_answers_are_found_in_archives_notebooks_and_any_encoding() {
    mkdir in
    { sed '/^int main(/,$d' "$ROOT"/kernels/*/reduce_sequential.cu && invented 1 20; } >lab.cu
    zip -q in/ann.zip lab.cu
    jq -Rs '{nbformat: 4, cells: [{cell_type: "code", source: ("%%writefile lab.cu\n" + .)}]}' \
        "$FOLD" >in/bob.ipynb
    sed 's/$/\r/' "$FOLD" | iconv -t UTF-16 >in/cy.cu
    local demo
    demo=$(cd "$ROOT/kernels" && echo */reduce_sequential.cu)
    expect_notes fold "ann: the gallery's $demo;bob: the lab's solution;cy: the lab's solution"
}

test_classmates_are_shown_side_by_side_but_teammates_are_not() {
    mkdir in
    cp "$OWN" in/ann.cu
    { echo '// <script>' && disguise 3 <"$OWN"; } >in/bob.cu
    expect_notes fold 'ann: bob;bob: ann'
    expect_equal "$(grep -c '<summary>' out/similar.html)" 1
    expect_in out/similar.html '<li class="match">    cudaFree(d_out);</li>'
    expect_in out/similar.html '<li>// &lt;script&gt;</li>'
    printf '%s\n' student,group ann,red bob,red >groups.csv
    expect_notes fold '' --groups groups.csv
    expect_not_in out/similar.html '<summary>'
}

test_a_students_own_attempts_are_no_match() {
    mkdir in
    tee in/leeann_11_501_lab.cu <"$OWN" >in/leeann_11_502_lab-1.cu
    blank in/nobody_12_503_lab.cu
    expect_notes fold ''
    expect_in out/notes.csv ,resubmitted,
    rm in/*
    tee 'in/Ann Lee.cu' <"$OWN" >in/alee.cu
    expect_notes fold 'Ann Lee: alee;alee: Ann_Lee'
    printf '%s\n' 'Full name,Username,Fold' 'Ann Lee,alee,' 'No Body,nobody,' >book.csv
    expect_notes fold '' --gradebook book.csv --column Fold --out-of 100
}

test_the_starter_and_short_answers_are_no_match() {
    mkdir in
    tee in/ann.cu <"$ROOT/labs/03-coalescing/starter.cu" >in/bob.cu
    tee in/cy.cu <"$ROOT/solutions/01-map.cu" >in/di.cu
    expect_notes coalescing ''
}

test_what_most_write_is_discounted_but_a_large_ring_is_found() {
    mkdir in
    for student in {1..6}; do
        { invented 9 30 && invented "$student" 9; } >"in/$student.cu"
    done
    expect_notes fold ''
    for student in {a..h}; do
        invented 8 20 >"in/$student.cu"
    done
    compare fold in out --seed 1
    expect_equal "$(resemblances out | cut -d : -f 1 | paste -s -d ' ')" 'a b c d e f g h'
    expect_equal "$(resemblances out | head -n 1)" 'a: b, c, d and 4 more'
}

test_a_note_outlasts_a_resumed_run_and_changes_no_mark_or_feedback() {
    mkdir in
    sed 's|//.*||' "$SOLUTION" >in/ann.cu
    { echo 'void f(int x, int y) {' && invented 1 12 && echo '}'; } >>in/ann.cu
    cp in/ann.cu in/bob.cu
    class in -o out
    class in -o out
    expect_stdout '0 graded now'
    expect_stdout 'ann: Resembles bob (100%). This is not proof of copying'
    expect_equal "$(cut -d , -f 3 out/grades.csv | paste -s -d ' ')" 'score 100 100'
    expect_equal "$(grep -rlE 'Resembles|similar' out/feedback out/results || true)" ''
}

test_what_cannot_be_compared_is_noted() {
    mkdir -p in/ann labs
    cp -r "$SQUARES" labs
    cp "$SOLUTION" in/ann/lab.cu
    seq 300000 >in/ann/table.h
    compare labs/squares in out --seed 1
    expect_match out/notes.csv '^ann,,uncompared,.*table.h'
    expect_match out/notes.csv '^,,uncompared,.*solutions/squares.cu'
}

run_tests "$@"
