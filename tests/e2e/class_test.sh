#!/usr/bin/env bash
# warpreel class: who sent what. tests/slow/class_test.sh grades real work.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/class.sh
source "$ROOT/tests/e2e/class.sh"

# graded KEY: the name of the file that was graded.
graded() {
    jq -r .grade.file "out/results/$1.json"
}

test_every_kind_of_canvas_name_is_graded_or_listed() {
    blank in/van_der_berganna_11_501_10_squares.cu
    blank in/王芳_LATE_12_502_lab.cu
    blank in/smithjo_13_503_lab.cu
    blank in/smithjo_13_900_lab-1.cu
    blank in/LATE_anon_x7Qp2_504_lab.cu
    blank in/doejan_15_text.html
    blank in/notes.txt
    solved in/roeray_16_505_one.cu
    strided in/roeray_16_506_two.cu
    blank inner/src/deep.cu
    zip -qr in/poeed_17_507_work.zip inner
    zip -qr download.zip in
    class download.zip -o out
    local rows=('student,id,score anon,x7Qp2,0 doejan,15, poeed,17,0 roeray,16, smithjo,13,0'
        'van_der_berganna,11,0 王芳,12,0')
    expect_equal "$(cut -d , -f 1-3 out/grades.csv | paste -s -d ' ')" "${rows[*]}"
    expect_equal "$(cut -d , -f 2,3 out/notes.csv | paste -s -d ' ')" \
        'id,kind x7Qp2,late 15,missing 16,ambiguous 16,similar 13,resubmitted 12,late ,stray'
    expect_equal "$(graded smithjo_13) $(graded poeed_17)" 'lab-1.cu deep.cu'
    expect_exists out/sources/poeed_17/deep.cu
    expect_exists out/sources/roeray_16/two.cu
}

test_moodle_names_and_plain_folders_are_read() {
    blank 'moodle/Zoë O_Neil_41_assignsubmission_file_/lab.cu'
    blank 'moodle/Ann Lee_42_assignsubmission_file/lab.cu'
    blank 'moodle/Ann Lee_42_assignsubmission_onlinetext/onlinetext.html'
    blank 'moodle/Bo Li_43_assignsubmission_file_my_lab.cu'
    class moodle -o out
    expect_equal "$(cut -d , -f 1-3 out/grades.csv | paste -s -d ' ')" \
        'student,id,score Ann Lee,42,0 Bo Li,43,0 Zoë O_Neil,41,0'
    blank 'plain/=cmd|<script>alert(1)/lab.cu'
    mkdir plain/{empty,linked,team_1_2_final,team_1_3_final}
    ln -s "$SOLUTION" plain/linked/lab.cu
    class plain -o plain-out
    expect_in plain-out/grades.csv "\"'=cmd|<script>alert(1)\",,0,100"
    expect_not_in plain-out/summary.html '<script'
    expect_stdout '5 students'
    expect_in plain-out/notes.csv 'empty,,missing'
    expect_in plain-out/notes.csv 'lab.cu was left out: it is a link'
    expect_no_file plain-out/results/linked.json
}

test_an_archive_cannot_leave_its_folder_or_exceed_the_size_limit() {
    blank in/ann/lab.cu
    blank in/bo/lab.cu
    blank escaped.cu
    mkdir bomb
    truncate -s 15M bomb/{a,b,c}.dat
    truncate -s 17M in/ann/large.dat
    zip -qr in/bo/bomb.zip bomb
    ln -s "$SOLUTION" in/ann/link.cu
    tar -czPf download.tar.gz -C in ann bo --transform 's|^\.\./escaped|ann/../../../../planted|' \
        ../escaped.cu
    class download.tar.gz -o deep/out
    expect_equal "$(find . -name 'planted*')" '' 'what was planted'
    expect_stdout 'leads out of its folder'
    expect_stdout 'ann/large.dat was left out: it is larger'
    expect_stdout 'ann/link.cu was left out: it is a link'
    expect_stdout 'bomb.zip was left out: it unpacks to more'
    expect_stdout '2 graded now'
    head -c 200 download.tar.gz >cut.tar.gz
    run warpreel class "$SQUARES" cut.tar.gz -o other
    expect_status 2
    expect_stderr 'cannot unpack cut.tar.gz'
}

test_a_folder_that_is_not_the_classs_own_is_left_alone() {
    blank in/ann/lab.cu
    blank mine/sources/thesis.tex
    run warpreel class "$SQUARES" in -o mine
    expect_status 2
    expect_exists mine/sources/thesis.tex
    run warpreel class "$SQUARES" in -o in/out
    expect_status 2
    expect_no_file in/out
}

test_a_canvas_quiz_has_the_students_id_in_the_name() {
    solved in/student_a101_question_555_9001_lab.cu
    strided in/student_b102_question_555_9002_lab.cu
    blank in/student_3103_question_555_9003_lab.cu
    canvas 'Squares (8)' 10 '"Student, A",101,S,' '"Student, B",102,S,' '"Student, 3",103,S,' \
        'Other,3103,S,' >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '10 8.5 0 -'
    class in -o out-without-book
    expect_equal "$(scores_in out-without-book)" '0 100 85'
}

test_canvass_renames_to_a_uuid_are_undone() {
    local uuid=3f2a9c1e-7b44-4d0a-9e55-0c1d2e3f4a5b
    blank in/a_101_8000_lab-7.cu
    echo '#include "mine.h"' >"in/a_101_9001_lab-$uuid.cu"
    solved "in/a_101_9002_mine-$uuid.h"
    class in -o out
    expect_equal "$(scores_in out)" 100
    expect_stdout 'lab-7.cu was replaced by a later upload'
}

test_new_marks_are_compared_with_results_of_format_1() {
    cp -r "$DATA/format-1/class" out
    blank in/ann/lab.cu
    class in -o out
    expect_stdout 'ann: 85 -> 0 (Right answers 50 -> 0, No errors 20 -> 0, Short span 15 -> 0)'
}

test_a_chosen_file_is_remembered_and_a_whole_path_wins() {
    solved in/ann/mine.cu
    strided in/ann/old/mine.cu
    class in -o out --file mine.cu
    expect_equal "$(scores_in out)" 100
    class in -o out
    expect_equal "$(scores_in out)" 100
    expect_stdout 'Also in force: --file mine.cu'
    class in -o out --file old/mine.cu
    expect_equal "$(scores_in out)" 85
    class in -o out --file none
    expect_in out/notes.csv ann,,ambiguous
}

test_numbered_parts_are_not_a_resubmission() {
    solved in/a_101_9001_part-1.cu
    strided in/a_101_9002_part-2.cu
    blank in/b_102_9003_part.cu
    blank in/b_102_9004_part-1.cu
    blank in/b_102_9005_part-2.cu
    blank in/c_103_9006_part-1.cu
    blank in/c_103_9007_part-1-1.cu
    class in -o out
    expect_match out/notes.csv '^a,101,ambiguous,.*part-1.cu, part-2.cu'
    expect_equal "$(graded b_102) $(graded c_103)" 'part-2.cu part-1-1.cu'
}

test_an_attempt_with_no_source_replaces_nothing() {
    blank in/Lab_sa_attempt_2025-01-29-10-00-00_first.cu
    blank in/Lab_sa_attempt_2025-01-30-10-00-00_second.cu
    blank in/Lab_sa_attempt_2025-01-31-10-00-00_report.pdf
    class in -o out
    expect_equal "$(graded sa)" second.cu
    expect_stdout 'report.pdf is from a later attempt with no source'
}

run_tests "$@"
