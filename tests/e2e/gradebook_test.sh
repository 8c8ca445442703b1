#!/usr/bin/env bash
# warpreel class --gradebook: the column, the row of each student, and what is uploaded.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/class.sh
source "$ROOT/tests/e2e/class.sh"

test_a_canvas_gradebook_changes_in_one_column_only() {
    strided in/müllerjörg_11_501_lab.cu
    blank in/王芳_12_502_lab.cu
    blank in/excusedeve_13_503_lab.cu
    blank in/unknownu_99_504_lab.cu
    book() {
        printf '%b\r\n' '\xef\xbb\xbfStudent;ID;Section;Quiz (7);Lab 1: Squares (8);Final Score' \
            '    Mögliche Punkte;;;5,00;10,00;(read only)' \
            "\"Müller; Jörg\";11;\"A\r\nB\";4,5;$1;" "王芳;12.0;A;;\"$2\";" \
            'Eve;13;A;;EX;' 'Al;14;A;1;7;'
    }
    book '' 3 >book.csv
    class in -o out --gradebook book.csv
    cmp <(book 8,5 0) out/gradebook.csv
    expect_stdout 'scaled from 100 points to its 10'
    expect_stdout 'unknownu_99: No row of the gradebook has this id'
    expect_stdout 'Al has no submission'
    expect_stdout 'The gradebook had 3, and now has 0'
    iconv -f UTF-8 -t UTF-16LE book.csv >wide.csv
    class in -o out --gradebook wide.csv
    cmp <(book 8,5 0 | iconv -f UTF-8 -t UTF-16LE) out/gradebook.csv
    sed 's/Quiz/Squares quiz/' book.csv >doubtful.csv
    run warpreel class "$SQUARES" in -o out --gradebook doubtful.csv
    expect_status 2
    expect_stderr 'Name one of these with --column'
    class in -o out --gradebook doubtful.csv --column 'squares quiz'
    expect_in out/gradebook.csv '";4,25;;'
}

test_moodle_gradebooks_are_matched_by_participant_or_by_name() {
    blank 'in/Ann Lee_42_assignsubmission_file/lab.cu'
    sheet() {
        printf '%s\n' 'ID-Kennung,"Vollständiger Name",Status,Bewertung,Bestwertung' \
            'Teilnehmer/in41,"Ann Lee",,,"100,00"' "Teilnehmer/in42,\"Ann Lee\",,$1,\"100,00\"" |
            sed "1s/^ID-Kennung/$2/"
    }
    local heading
    for heading in Identifier ID; do
        sheet '' "$heading" >sheet.csv
        class in -o out --gradebook sheet.csv
        cmp <(sheet 0 "$heading") out/gradebook.csv
    done
    printf '%s\n' '"First name","Last name","Assignment: Squares (Real)"' \
        Bo,Li,- Ann,Lee,- >whole.csv
    class in -o out --gradebook whole.csv
    expect_equal "$(tail -n 2 out/gradebook.csv | paste -s)" $'Bo,Li,-\tAnn,Lee,0'
}

test_a_name_matches_with_its_accents_composed_or_not() {
    blank $'in/Zoe\xcc\x88/lab.cu'
    printf '%s\n' 'Full name,Assignment: Squares (Real)' Zoe, ZOË, >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '- 0'
}

test_the_decimal_mark_comes_from_scores_only() {
    strided in/a_101_9001_lab.cu
    canvas 'Lab 1: Squares (501)' 10 'A,101,"1,2",' >book.csv
    class in -o out --gradebook book.csv
    expect_in out/gradebook.csv 'A,101,"1,2",8.5'
    canvas 'Quiz (7),Lab 1: Squares (501)' 5,10 'A,101,1.2,"4,5",' >book.csv
    class in -o out --gradebook book.csv
    expect_in out/gradebook.csv 'A,101,1.2,"4,5","8,5"'
}

test_a_column_that_only_mentions_the_lab_is_not_filled() {
    blank in/a_101_9001_lab.cu
    canvas 'Lab 1 (501),Quiz 2: squares and fold (777)' 10,50 A,101,S,, >book.csv
    refused 'Name one of these with --column' in -o out --gradebook book.csv
    expect_no_file out
    class in -o out --gradebook book.csv --column 'Lab 1'
    expect_in out/gradebook.csv A,101,S,0,
}

test_marks_under_another_name_are_not_overwritten_unasked() {
    blank in/a_101_9001_lab.cu
    canvas 'Midterm (777)' 50 A,101,S,31 >book.csv
    refused '"Midterm (777)" already has marks' in -o out --gradebook book.csv
    class in -o out --gradebook book.csv --column Midterm
    expect_equal "$(tail -n +2 out/changes.csv)" 'A,101,Midterm (777),31,0'
}

test_a_missing_maximum_is_reported_and_can_be_given() {
    strided in/a_101_9001_lab.cu
    canvas 'Lab 1: Squares (501)' '' A,101,S, B,102,S, >book.csv
    class in -o out --gradebook book.csv
    expect_stdout 'gives no maximum for "Lab 1: Squares (501)"'
    expect_equal "$(filled)" '85 -'
    class in -o out --gradebook book.csv --out-of 20
    expect_equal "$(filled)" '17 -'
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '17 -'
    canvas 'Lab 1: Squares (501)' 10 A,101,S, >book.csv
    refused 'is out of 10, but --out-of says 20' in -o out --gradebook book.csv --out-of 20
}

test_a_moodle_teams_mark_goes_to_its_members_only() {
    strided 'in/Team A_12_assignsubmission_file/lab.cu'
    blank 'in/Default group_assignsubmission_file/lab.cu'
    local late='Submitted for grading - 2 days 3 hours late'
    worksheet "Participant 10,Student A,$late,Team A,100.00," \
        "Participant 11,Student B,$late,Team A,100.00," \
        'Participant 12,Student C,No submission,Team B,100.00,' \
        'Participant 13,Student D,Submitted for grading,Default group,100.00,' >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '85 85 - 0'
    expect_equal "$(grep -c ',late,' out/notes.csv)" 2
    expect_in out/grades.csv 'Student B,11,85,100'
    expect_in <(unzip -Z1 out/feedback.zip) TeamA_12_assignsubmission_file_feedback.txt
    echo 'Total,,,,400.00,' >>book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '85 85 - 0 -'
    sed '$d' book.csv | cut -d , -f 1-3,5- >no-groups.csv
    class in -o out --gradebook no-groups.csv
    expect_equal "$(filled)" '- - - -'
    expect_stdout 'list the members with --groups'
}

test_a_canvas_groups_mark_goes_to_the_listed_members() {
    strided in/team1_101_9001_lab.cu
    canvas 'Squares (8)' 100 '"Student, A",101,S,' '"Student, B",102,S,' \
        '"Student, C",103,S,' >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '85 - -'
    expect_stdout "it may be a group's"
    printf '%s\n' name,canvas_user_id,group_name '"Student, A",101,Team 1' \
        '"Student, B",102,Team 1' '"Student, C",103,Team 2' >groups.csv
    class in -o out --gradebook book.csv --groups groups.csv
    expect_equal "$(filled)" '85 85 -'
    echo '"Student, B",102,Team 2' >>groups.csv
    refused 'groups.csv:5: Student, B is in two groups' in -o out --gradebook book.csv
}

test_blackboards_last_attempt_is_marked() {
    blank 'in/Lab 1_sa_attempt_2025-01-30-10-00-00_lab.cu'
    strided 'in/Lab 1_sa_attempt_2025-01-31-09-00-00_new.cu'
    echo receipt >'in/Lab 1_sa_attempt_2025-01-31-09-00-00.txt'
    printf '%s\n' '"Last Name","First Name","Username","Squares [Total Pts: 20 Score] |123"' \
        'A,Student,sa,Needs Grading' B,Student,sb, >book.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" '17 -'
    sed -i '1s/$/,"Total [Total Pts: up to 20 Score] |124","Squares [Total Pts: 0 Text] |125"/' \
        book.csv
    class in -o out --gradebook book.csv
    expect_in out/gradebook.csv A,Student,sa,17
}

test_d2ls_last_attempt_is_marked() {
    blank 'in/501-77 - Student A - Jan 31, 2025 926 AM/lab.cu'
    strided 'in/501-77 - Student A - Jan 31, 2025 115 PM/lab.cu'
    book() {
        printf '%s' 'OrgDefinedId,Last Name,First Name,' \
            'Squares Points Grade <Numeric MaxPoints:40>'
        printf '%s\n' ',End-of-Line Indicator' "#1,A,Student,$1,#" '#2,B,Student,,#'
    }
    book '' >book.csv
    class in -o out --gradebook book.csv
    cmp <(book 34) out/gradebook.csv
}

test_moodles_feedback_column_is_filled_and_the_instructors_words_are_kept() {
    strided 'in/Student A_41_assignsubmission_file/lab.cu'
    blank 'in/Student B_42_assignsubmission_file/lab.cu'
    printf '%s\n' 'Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments' \
        'Participant 41,Student A,,,100.00,' 'Participant 42,Student B,,,100.00,See me' >book.csv
    class in -o out --gradebook book.csv
    expect_match out/gradebook.csv \
        '^Participant 41,Student A,,85,100.00,"<pre>.*Coalesced.*</pre>"$'
    expect_in out/gradebook.csv 'Participant 42,Student B,,0,100.00,See me'
    expect_equal "$(cut -d , -f 2,3 out/changes.csv | paste -s -d ' ')" \
        'id,column 41,Grade 41,Feedback comments 42,Grade'
    cmp <(unzip -p out/feedback.zip StudentA_41_assignsubmission_file_feedback.txt) \
        out/feedback/Student_A_41/feedback.txt
}

test_a_page_too_large_for_moodles_archive_gets_a_note() {
    blank 'in/Student A_41_assignsubmission_file/lab.cu'
    class in -o out
    expect_not_in out/notes.csv ,feedback,
    truncate -s 17M out/feedback/Student_A_41/failure.html
    class in -o out
    expect_stdout 'feedback.zip lacks failure.html'
    expect_in <(unzip -p out/feedback.zip) 'failure.html could not be attached'
}

test_canvass_feedback_archive_has_the_user_and_the_graded_upload() {
    blank in/a_LATE_101_9001_lab.cu
    blank in/a_LATE_101_9002_mine.h
    blank in/b2_102_9003_lab.cu
    class in -o out
    expect_equal "$(unzip -Z1 out/feedback.zip | paste -s -d ' ')" \
        'a_101_9001_feedback.txt b_102_9003_feedback.txt'
    class in -o out --student 102
    expect_equal "$(unzip -Z1 out/feedback.zip)" b_102_9003_feedback.txt
    expect_stdout 'left everyone else out of feedback.zip'
}

test_a_match_by_name_alone_is_reported_and_can_be_made_sure() {
    blank 'in/501-77 - Student A - Jan 31, 2025 926 AM/lab.cu'
    printf '%s\n' 'Username,Last Name,First Name,Squares Points Grade' '#sa,A,Student,' >book.csv
    class in -o out --gradebook book.csv
    expect_stdout '1 submission matched by name alone'
    printf '%s\n' login,download_id,group sa,502, >ids.csv
    class in -o out --gradebook book.csv --groups ids.csv
    expect_equal "$(filled)" -
    sed -i s/502/501/ ids.csv
    class in -o out --gradebook book.csv
    expect_equal "$(filled)" 0
    expect_not_in out/notes.csv 'name alone'
}

test_an_earlier_worksheet_tells_namesakes_apart() {
    blank 'in/Student A_11_assignsubmission_file/lab.cu'
    printf '%s\n' 'Identifier,Full name,Email address,Status,Maximum Grade,Grade' \
        'Participant 11,Student A,one@x.edu,,100,' 'Participant 12,Student A,two@x.edu,,100,' \
        >sheet.csv
    printf '%s\n' 'Full name,Email address,Assignment: Squares (Real)' 'Student A,two@x.edu,' \
        >whole.csv
    class in -o out --gradebook sheet.csv
    class in -o out --gradebook whole.csv
    expect_equal "$(filled)" -
    expect_stdout 'No row of the gradebook has this id and name'
}

test_a_groups_mark_does_not_go_to_an_uploader_who_left_it() {
    strided in/red_102_9001_lab.cu
    blank in/blue_103_9002_lab.cu
    canvas 'Squares (8)' 100 'Student 1,101,S,' 'Student 2,102,S,' 'Student 3,103,S,' >book.csv
    printf '%s\n' id,group 101,Red 102,Blue 103,Blue >groups.csv
    class in -o out --gradebook book.csv --groups groups.csv
    expect_equal "$(filled)" '85 0 0'
    expect_stdout 'Student 2, who is not in Red'
}

test_missing_accents_do_not_defeat_an_id() {
    blank quiz/nunezjose103_question_77_9003_lab.cu
    canvas 'Squares (8)' 100 '"Núñez, José",103,S,' >book.csv
    class quiz -o out --gradebook book.csv
    expect_equal "$(filled)" 0
    blank 'moodle/Jose Nunez_13_assignsubmission_file/lab.cu'
    worksheet 'Participant 13,José Núñez,,,100,' >book.csv
    class moodle -o out --gradebook book.csv
    expect_equal "$(filled)" 0
}

run_tests "$@"
