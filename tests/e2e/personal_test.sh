#!/usr/bin/env bash
# Labs in which each student has a starter of their own.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"
# shellcheck source=tests/e2e/similar.sh
source "$ROOT/tests/e2e/similar.sh"

SCALE=$DATA/format-2/labs/scale
BUGS=$ROOT/labs/24-find-the-bugs BUGS_SOLUTION=$ROOT/solutions/24-find-the-bugs.cu

# fixed WHO FILE: that student's starter of the sample, with its faults fixed.
fixed() {
    mkdir -p "$(dirname "$2")"
    warpreel starter "$SCALE" "$1" -o "$2" >/dev/null
    sed -i 's/i > 0 && //; s/\*total += in\[i\]/atomicAdd(total, in[i])/
            s/^void scale.*/& cudaMemset(total, 0, 4);/' "$2"
}

scale_class() {
    run warpreel class "$SCALE" in -o out --seed 1 "$@"
    expect_status 0
}

copy_sample() {
    mkdir labs solutions
    cp -r "$SCALE" labs
    cp "$DATA/format-2/solutions/scale.cu" solutions
}

# Students' files depend on these values, so they may never change.
test_a_name_gives_the_same_starter_for_ever() {
    warpreel starter "$SCALE" ann >/dev/null
    expect_in scale.cu 'const int FACTOR = 55512, DEFAULT_THREADS = 64;'
    expect_in scale.cu '*total += in[i];'
    expect_equal "$(grep '^#' scale.cu | paste -s -d ' ')" '#if 1 #endif'
    warpreel starter "$SCALE" ' ANN' -o loud.cu >/dev/null
    cmp <(tail -n +2 scale.cu) <(tail -n +2 loud.cu)
    # Each of these would be taken for another student, so it must not keep the numbers of 123.
    local who
    for who in 123 '1 23' 12@3; do
        warpreel starter "$SCALE" "$who" -o "id-$who.cu" >/dev/null
    done
    expect_equal "$(grep -h 'FACTOR =' id-*.cu | sort -u | wc -l)" 3
}

test_starter_refuses_what_it_cannot_do() {
    local arguments message
    echo mine >scale.cu
    cp -r "$SCALE" cut
    truncate -s -1 cut/starters.bin
    while IFS='~' read -r arguments message; do
        eval "run warpreel starter $arguments"
        expect_status 2
        expect_stderr "$message"
    done <<'END'
"$SCALE" ann~scale.cu already exists
"$SCALE"~name the lab, and then yourself
"$SCALE" scale~Give your own name too
"$SCALE" student one~put quotes around
"$SCALE" ... -o new.cu~with letters or digits
"$SCALE" 'ann\' -o new.cu~no backslash
"$SCALE" $'ann\nint x;' -o new.cu~one line
"$SQUARES" ann~everyone has the same starter
cut ann~starters.bin is damaged
END
    expect_equal "$(cat ./*.cu)" mine
}

test_a_kit_makes_and_grades_a_starter_but_shows_no_fault() {
    warpreel kit find-the-bugs -o kit >/dev/null
    cd kit/labs/24-find-the-bugs || return
    run grep -rlE 'FAULT_|lockstep|atomicAdd_block' .
    expect_status 1
    warpreel starter student@example.edu >/dev/null
    (($(wc -l <find-the-bugs.cu) <= 150)) || fail 'the program is too long'
    grade_json
    expect_json "$STDOUT" '[.file, .starter_of, .score, .cases[0].right]' \
        '["find-the-bugs.cu","student@example.edu",0,true]'
    # Each stage is explained by its own case.
    expect_json "$STDOUT" '[.criteria[:5][] | .feedback | capture("case \"(?<name>[a-z]+)").name]' \
        '["calibrate","smooth","peak","count","energy"]'
}

test_a_copy_gets_no_mark_and_another_spelling_gets_a_note() {
    fixed Ann@example.edu in/ann/a.cu
    mkdir in/{bo,cy,di}
    cp in/ann/a.cu in/bo
    sed '1s/Ann/cy/' in/ann/a.cu >in/cy/a.cu
    cp "$DATA/format-2/solutions/scale.cu" in/di
    fixed s1005 in/ed/a.cu
    scale_class
    expect_equal "$(scores_in out)" '100  0  '
    expect_match out/notes.csv '^bo,,undecided,.*starter of ""Ann@example.edu"".*earned 100'
    expect_match out/notes.csv '^cy,,starter,.*lacks FACTOR = '
    expect_match out/notes.csv '^di,,undecided,.*has no line'
    expect_match out/notes.csv '^ed,,undecided,.*starter of ""s1005""'
    expect_in out/feedback/bo/feedback.txt 'The starter of Ann@example.edu. It counts only for them'
    expect_match out/notes.csv '^bo,,starter,.*the name of the starter of a classmate, ann'
    expect_match out/notes.csv '^cy,,starter,.*the numbers of the starter of a classmate, ann'
    expect_match out/notes.csv '^ann,,starter,.*file of bo has the name'
    expect_match out/notes.csv '^ann,,starter,.*file of cy has the numbers'
    expect_equal "$(grep -c ,starter, out/notes.csv)" 5
    expect_in out/similar.html "bo and ann <small>the same starter's name"
    expect_in out/similar.html "cy and ann <small>the same starter's numbers"
    expect_stdout 'The mean is 50.0 of 100'
    expect_match out/summary.html 'Left out: 3 submissions .* the mean <b>50.0'
    expect_in out/summary.html 'ases that are still wrong'
    expect_in out/feedback/bo/feedback.txt 'Your mark: not decided yet'
    expect_not_in out/feedback/bo/feedback.txt Score:
    expect_not_in out/feedback/ann/feedback.txt 'Your mark'
    expect_in <(head -n 5 out/feedback/cy/feedback.txt) 'The file lacks FACTOR = '

    # Whose a starter is can be settled without grading again.
    printf '%s\n' student,starter,reason 'ed,s1005,That is their id' 'di,x,Wrong' >mine.csv
    printf '%s\n' student,group ann,A bo,A >groups.csv
    scale_class --overrides mine.csv --groups groups.csv
    expect_stdout '0 graded now'
    expect_equal "$(scores_in out)" '100 100 0  100'
    expect_in out/feedback/bo/feedback.txt 'Score: 100 / 100'
    expect_not_in out/feedback/bo/feedback.txt decided
    expect_not_in out/notes.csv 'file of bo'

    sed -i '1s/cy/Ann/' in/cy/a.cu
    scale_class
    expect_stdout '1 graded now'
    expect_match out/notes.csv '^cy,,undecided,.*earned 100'
}

test_a_copy_is_not_ranked_even_if_it_is_given_a_score() {
    copy_sample
    jq '.leaderboard = {case: first(.cases[] | select(.hidden | not)).name}' "$SCALE/rubric.json" \
        >labs/scale/rubric.json
    fixed ann in/ann/a.cu
    cp -r in/ann in/bo
    printf '%s\n' student,score,reason bo,0,Copied >mine.csv
    run warpreel class scale in -o out --seed 1 --leaderboard names --overrides mine.csv
    expect_status 0
    expect_equal "$(grep '^[0-9]' out/leaderboard.csv | cut -d , -f 2)" ann
    expect_in out/feedback/bo/feedback.txt 'Your mark: 0 / 100'
    expect_in out/feedback/bo/feedback.txt 'Leaderboard: not ranked'
    expect_match out/notes.csv '^ann,,starter,.*file of bo'
}

test_an_untouched_starter_is_noted() {
    mkdir in
    warpreel starter "$SCALE" ann -o in/ann.cu >/dev/null
    fixed bo in/bo.cu
    compare "$SCALE" in out --seed 1
    expect_equal "$(grep 'the starter, unchanged' out/notes.csv | cut -d , -f 1)" ann
}

test_an_altered_number_is_named_before_the_wrong_output() {
    fixed ann a.cu
    sed -i 's/FACTOR = 55512/FACTOR = 3, SPARE = 55512/' a.cu
    grade_json "$SCALE" a.cu
    expect_json "$STDOUT" '.feedback | split("\n")[4] | split(",")[0]' \
        'The file lacks FACTOR = 55512'
    expect_json "$STDOUT" '.criteria[0].summary | split(";")[0]' 'a wrong answer'
}

test_a_gradebook_knows_a_student_by_login_and_by_name() {
    fixed s101@example.edu in/onestudent_101_7_a.cu
    fixed 'Stüdent Two' in/twostudent_102_8_a.cu
    cp in/onestudent_101_7_a.cu in/threestudent_103_9_a.cu
    printf '%s\n' 'Student,ID,SIS Login ID,Section,scale (1)' '"One, Student",101,s101,A,' \
        '"Two, Student",102,s102,A,' '"Three, Student",103,s103,A,' >book.csv
    scale_class --gradebook book.csv
    expect_equal "$(sed '1d; s/.*,//' out/gradebook.csv | paste -s -d ,)" 100,100,
}

test_a_bundle_checks_who_handed_it_in() {
    warpreel bundle "$SCALE" --seed 1 -o source >/dev/null
    mkdir -p source/warpreel/build
    ln -s "$WARPREEL" source/warpreel/build/warpreel
    sed "s|/autograder/|$PWD/|" source/run_autograder >run_autograder
    fixed ann@example.edu submission/a.cu
    run bash run_autograder
    expect_status 2
    expect_stderr submission_metadata.json
    echo '{"users": [{"email": "ann@example.org", "sid": null}]}' >submission_metadata.json
    bash run_autograder
    expect_json results/results.json .score 0
    expect_in results/results.json 'known as \"ann@example.org\"'
    echo '{"users": [{"name": "bo"}, {"email": "Ann@example.edu"}]}' >submission_metadata.json
    bash run_autograder
    expect_json results/results.json .score 100
    grade_json "$SCALE" "$DATA/format-2/solutions/scale.cu" --student ann
    expect_json "$STDOUT" '[.score, .cause]' '[0,"wrong-starter"]'
}

test_a_program_cannot_ask_for_its_numbers() {
    fixed ann a.cu
    sed -i 's/^void scale.*/& lab_number("FACTOR");/' a.cu
    grade_json "$SCALE" a.cu
    expect_json "$STDOUT" '[.score, (.feedback | contains("FACTOR"))]' '[0,true]'
}

test_similarity_discounts_each_students_own_starter() {
    local who
    mkdir in
    for who in {1..12}; do
        warpreel starter "$BUGS" "s$who" -o "in/s$who.cu" >/dev/null
    done
    # Two have fixed every fault just as the solution does, and two share a rewritten program.
    for who in ann bo; do
        sed '/^#include/d' "$BUGS_SOLUTION" | cpp -P -undef >"in/$who.cu"
    done
    cp "$ROOT/tests/labs/24-find-the-bugs/right_rewritten.cu" in/cy.cu
    disguise 1 <in/cy.cu >in/di.cu
    cp "$BUGS_SOLUTION" in/ed.cu
    compare "$BUGS" in out --seed 1
    expect_equal "$(resemblances out | paste -s -d ';')" "cy: di;di: cy;ed: the lab's solution"
}

test_check_lab_finds_a_harmless_fault_and_numbers_that_do_not_matter() {
    copy_sample
    sed -i 's/i > 0 && i < n/i >= 0 \&\& i < n/; s/FACTOR \* in/2 * in/' solutions/scale.cu
    sed -i 's/(int)lab_number("FACTOR")/2/' labs/scale/cases.c
    run warpreel check-lab scale
    expect_status 1
    expect_stdout 'not made from this solution'
    warpreel check-lab scale --update >/dev/null
    run warpreel check-lab scale
    expect_status 1
    expect_match "$STDOUT" 'FAULT_total_race +0 +loses Right and sound'
    expect_stdout 'FAULT_scale_first earns full marks'
    expect_stdout 'The solution under their name earns full marks'
}

test_a_mistake_in_a_personal_lab_is_named() {
    local file script message
    while IFS='~' read -r file script message; do
        rm -rf labs solutions
        copy_sample
        sed -i "$script" "$file"
        run warpreel check-lab scale --update
        expect_status 2
        expect_stderr "$message"
        cmp labs/scale/starter.cu "$SCALE/starter.cu"
    done <<'END'
solutions/scale.cu~s/FAULT_total_race/FAULT_race/~scale.cu:13: call the fault FAULT_GROUP_NAME
solutions/scale.cu~s/ifdef FAULT_total_race/if defined(FAULT_total_race)/~scale.cu:13: a starter would show
solutions/scale.cu~8s/else/elif 1/~scale.cu:8: a fault takes no #elif
solutions/scale.cu~23d~scale.cu:21: this has no #endif
solutions/scale.cu~21d~scale.cu:22: this #endif has no #ifdef
solutions/scale.cu~s/FAULT_/OTHER_/~has no #ifdef FAULT_GROUP_NAME
solutions/scale.cu~s/FACTOR = 2/FACTOR = 23/~must have `FACTOR = 2`
solutions/scale.cu~1s/.*/\/\/ Starter of: ann/~which only a starter may
labs/scale/rubric.json~s/\[2, 99999\]/[2, 2]/~"personal": "FACTOR" needs more values
labs/scale/rubric.json~s/\[2, 99999\]/7/~"FACTOR" must be [LOW, HIGH]
labs/scale/rubric.json~s/"FACTOR"/"n"/~"n" is also a number of a case
labs/scale/rubric.json~s/{"FACTOR.*}/true/~"personal" must be like
labs/scale/rubric.json~s/"format": 2/"format": 1/~"personal" needs "format": 2
END
    rm -r labs solutions
    copy_sample
    rm labs/scale/starters.bin
    run warpreel kit scale
    expect_status 2
    expect_stderr 'check-lab --update'
}

test_the_stored_starters_are_current() {
    run warpreel check-lab "$SCALE"
    expect_status 0
    mkdir labs solutions
    cp -r "$BUGS" labs
    cp "$BUGS_SOLUTION" solutions
    warpreel check-lab find-the-bugs --update >/dev/null
    diff -r -x rubric.json "$BUGS" labs/24-find-the-bugs
}

# expect_stages_lost SEED FAULT...: the solution with these faults gets the example right, and
# loses all the points of their stages, and none of another stage.
expect_stages_lost() {
    { printf '#define FAULT_%s\n' "${@:2}" && cat "$BUGS_SOLUTION"; } >faulty.cu
    grade_json "$BUGS" faulty.cu --seed "$1" --compiler "$COMPILER"
    expect_json "$STDOUT" '.cases[0] | [.name, .right]' '["example",true]'
    expect_json "$STDOUT" \
        '[.criteria[:5][] | select(.score < 16) | "\(.name | ascii_downcase):\(.score)"] | join(" ")' \
        "$(printf '%s\n' "${@:2}" | sed 's/_.*/:0/' | paste -s -d ' ')"
}

# Each stage has a case of its own, so one program can try a fault of each.
mapfile -t FAULTS < <(sed -En 's/^#ifn?def FAULT_([a-z_]+).*/\1/p' "$BUGS_SOLUTION")
for i in 0 1 2 3; do
    add_case "faults_${i}_of_each_stage" with_compiler clang expect_stages_lost "$i" \
        "${FAULTS[i]}" "${FAULTS[i + 4]}" "${FAULTS[i + 8]}" "${FAULTS[i + 12]}" "${FAULTS[i + 16]}"
done
for fault in "${FAULTS[@]}"; do
    [[ ${TEST_ALL:-} != 1 ]] ||
        add_compiler_cases fault "only_$fault" expect_stages_lost "$fault" "$fault"
done

run_tests "$@"
