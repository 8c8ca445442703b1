#!/usr/bin/env bash
# Overrides, late penalties, and warpreel term.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/class.sh
source "$ROOT/tests/e2e/class.sh"

three_students() {
    blank in/a_101_9001_lab.cu
    blank in/b_102_9002_lab.cu
    canvas 'Squares (8)' 10 A,101,S, B,102,S, C,103,S, >book.csv
}

test_overrides_survive_every_regrade() {
    three_students
    printf '%s\n' student,score,reason '101,72.5,"A typo, fixed in person"' 'B,excused,Ill' \
        'C,40,Sent by email' >mine.csv
    class in -o out --gradebook book.csv --overrides mine.csv
    expect_equal "$(filled)" '7.25 EX 4'
    expect_in out/notes.csv 'You gave 72.5: A typo, fixed in person. The work earned 0.'
    class in -o out --gradebook book.csv --regrade
    expect_equal "$(filled) / $(scores_in out)" '7.25 EX 4 / 72.5  40'
    expect_stdout "Also in force: --overrides $(realpath mine.csv)"
    rm mine.csv
    refused 'which is gone' in -o out
    class in -o out --gradebook book.csv --overrides none
    expect_equal "$(filled)" '0 0 -'
}

test_a_doubtful_override_is_refused_with_its_line() {
    three_students
    local row message
    while IFS='|' read -r row message; do
        printf '%s\n' student,score,reason A,1,Fine "$row" >mine.csv
        refused "mine.csv:3: $message" in -o out --gradebook book.csv --overrides mine.csv
    done <<'END'
B,50,|give the reason
B,101,Extra|the score '101' should be a number from 0 to 100
B,7,5,Comma|'Comma' has no heading
Z,50,Nobody|no student is called 'Z'
101,50,Again|'101' already has a row
END
    expect_no_file out/gradebook.csv
}

test_one_students_regrade_changes_no_other_row() {
    three_students
    class in -o out --gradebook book.csv
    canvas 'Squares (8)' 10 A,101,S,0 B,102,S,9 C,103,S, >later.csv
    strided in/a_101_9005_lab.cu
    class in -o out --gradebook later.csv --student 101
    expect_equal "$(filled)" '8.5 9 -'
    expect_stdout 'A: 0 -> 8.5'
    expect_equal "$(tail -n +2 out/changes.csv)" 'A,101,Squares (8),0,8.5'
    printf '%s\n' student,score,reason C,40,Emailed B,10,Later >mine.csv
    class in -o out --gradebook later.csv --student C --overrides mine.csv
    expect_equal "$(filled)" '8.5 9 4'
    expect_stdout '0 graded now'
}

test_moodles_lateness_costs_by_the_day_after_any_extension() {
    strided 'in/Team_12_assignsubmission_file/lab.cu'
    local status number=0 rows=()
    for status in '' ' - 5 mins late' ' - 2 days late' ' - 2 days 3 hours late' \
        ' - 9 days late' ' - 2 days 3 hours late' ' - 3 dni po terminie'; do
        rows+=("Participant $((++number)),Student $number,Submitted$status,Team,100.00,")
    done
    worksheet "${rows[@]}" >book.csv
    printf '%s\n' student,extension,reason 'Student 6,2,Ill' >mine.csv
    class in -o out --gradebook book.csv --late-penalty 10%/day,max=40% --overrides mine.csv
    expect_equal "$(filled)" '85 75 65 55 45 75 -'
    expect_stdout 'Student 7: The worksheet'
    class in -o out
    expect_equal "$(scores_in out)" '85 75 65 55 45 75 '
    class in -o out --gradebook book.csv --late-penalty 0
    expect_equal "$(filled)" '85 85 85 85 85 85 85'
    refused "'ten' is not a late penalty" in -o out --late-penalty ten
    refused 'does not say who was late' in -o other --late-penalty 10%
}

test_canvas_says_who_was_late_but_not_by_how_much() {
    strided in/a_LATE_101_9001_lab.cu
    class in -o out --late-penalty 20%
    expect_equal "$(scores_in out)" 65
    expect_in <(unzip -p out/feedback.zip) 'so 85 became 65'
    cmp <(unzip -p out/feedback.zip) out/feedback/*/feedback.txt
    expect_in out/feedback/*/feedback.txt 'Your mark: 65 / 100'
    class in -o out --late-penalty 10%/day
    expect_equal "$(scores_in out)" ''
    expect_stdout 'does not say by how much'
    printf '%s\n' student,days_late,reason '101,2.5,From SpeedGrader' >mine.csv
    class in -o out --overrides mine.csv
    expect_equal "$(scores_in out)" 55
    printf '%s\n' student,extension,reason 101,all,Ill >mine.csv
    class in -o out
    expect_equal "$(scores_in out)" 85
}

test_a_term_is_totalled_by_weight() {
    three_students
    printf '%s\n' student,score,reason A,80,Oral B,50,Oral >one.csv
    printf '%s\n' student,score,reason A,40,Oral B,excused,Ill C,100,Oral >two.csv
    class in -o one --gradebook book.csv --overrides one.csv
    class in -o two --gradebook book.csv --overrides two.csv
    run warpreel term one=1 two=3 -o term.csv
    expect_status 0
    expect_equal "$(paste -s -d ' ' term.csv)" \
        'student,id,total,squares,squares A,101,50,80,40 B,102,50,50,excused C,103,75,absent,100'
    run warpreel term one=1 two
    expect_status 2
    expect_stderr 'give every lab a weight'
    run warpreel term one in
    expect_stderr 'in has no final marks'
    blank in/c_103_text.html
    class in -o one
    run warpreel term one two
    expect_status 2
    expect_stdout 'C,103,,open,100'
}

test_stored_classes_of_format_1_are_totalled_and_graded_again() {
    run warpreel term "$DATA"/format-1/{class=3,class-with-overrides=1}
    expect_status 0
    expect_stdout 'ann,,73.75,85,40'
    cp -r "$DATA/format-1/class-with-overrides" out
    blank in/ann/lab.cu
    class in -o out
    expect_equal "$(scores_in out)" 40
}

test_a_worksheets_lateness_is_kept_for_another_gradebook() {
    strided 'in/Student A_11_assignsubmission_file/lab.cu'
    blank 'in/Student B_12_assignsubmission_file/lab.cu'
    worksheet 'Participant 11,Student A,Submitted - 2 days late,,100,' \
        'Participant 12,Student B,Submitted,,100,' >sheet.csv
    class in -o out --gradebook sheet.csv --late-penalty 10%/day
    printf '%s\n' 'Full name,Assignment: Squares (Real)' 'Student A,' 'Student B,' >whole.csv
    printf '%s\n' student,days_late,reason '12,1,By email' >mine.csv
    class in -o out --gradebook whole.csv --overrides mine.csv
    expect_equal "$(filled)" '65 0'
    blank 'in/Student A_11_assignsubmission_file/lab.cu'
    class in -o out --gradebook whole.csv
    expect_equal "$(filled)" '- 0'
    expect_stdout 'does not say whether this work was late'
    class in -o other --gradebook whole.csv --overrides mine.csv --late-penalty 10%
    expect_stdout 'counts as on time'
}

test_an_overdue_draft_has_no_mark_under_a_penalty() {
    blank 'in/Student A_11_assignsubmission_file/lab.cu'
    local draft='Draft (not submitted) - Assignment is overdue by: 2 days'
    worksheet "Participant 11,Student A,$draft,,100," >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" 0
    expect_stdout 'It is a draft'
    class in -o out --gradebook book.csv --late-penalty 10%
    expect_equal "$(filled)" -
    expect_stdout 'it is overdue, but not when'
}

test_final_marks_that_moved_are_listed() {
    three_students
    strided in/a_LATE_101_9005_lab.cu
    class in -o out --gradebook book.csv
    printf '%s\n' student,score,reason B,30,Oral C,40,Emailed >mine.csv
    class in -o out --late-penalty 50% --overrides mine.csv
    expect_stdout 'a_101: final mark 85 -> 35'
    expect_stdout 'b_102: final mark 0 -> 30'
    expect_stdout 'C: final mark absent -> 40'
    expect_stdout 'The mean is 42.5 of 100, before any late penalty or override'
    class in -o out
    expect_stdout 'No marks moved'
}

test_a_mark_that_is_out_of_date_is_not_totalled() {
    three_students
    class in -o out --gradebook book.csv
    strided in/b_102_9005_lab.cu
    class in -o out --student 101
    run warpreel term out
    expect_status 2
    expect_stdout 'B,102,,open'
}

test_a_stored_worksheet_of_format_1_gives_the_lateness() {
    cp -r "$DATA/format-1/class-with-worksheet" out
    blank 'in/Student A_11_assignsubmission_file/lab.cu'
    class in -o out --late-penalty 10%/day
    expect_stdout '2 days late. The penalty is 20%'
}

test_feedback_gives_the_final_mark_but_not_the_reason() {
    local who
    for who in ann bo cy; do
        blank "in/$who/lab.cu"
    done
    printf '%s\n' student,group cy,A di,A >groups.csv
    printf '%s\n' student,score,reason ann,40,Private bo,excused,Private di,10,Private >mine.csv
    class in -o out --overrides mine.csv --groups groups.csv
    expect_equal "$(tail -qn 1 out/feedback/*/feedback.txt | paste -s -d ';')" \
        'Your mark: 40 / 100;Your mark: excused;Your mark: see the gradebook'
    expect_equal "$(grep -rlE 'Private|Score:' out/feedback || true)" ''
    class in -o out --overrides none
    expect_equal "$(tail -qn 1 out/feedback/*/feedback.txt | sort -u)" 'Score: 0 / 100'
}

run_tests "$@"
