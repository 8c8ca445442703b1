#!/usr/bin/env bash
# warpreel class: who sent what, and gradebooks. tests/slow/class_test.sh grades real work.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# blank FILE: an empty submission, which earns 0 and needs no compiling.
blank() {
    mkdir -p "$(dirname "$1")"
    : >"$1"
}

class() {
    run warpreel class "$SQUARES" "$@"
    expect_status 0
}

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
        'id,kind x7Qp2,late 15,missing 16,ambiguous 13,resubmitted 12,late ,stray'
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

test_new_marks_are_compared_with_results_of_format_1() {
    cp -r "$DATA/format-1/class" out
    blank in/ann/lab.cu
    class in -o out
    expect_stdout 'ann: 85 -> 0 (Right answers 50 -> 0, No errors 20 -> 0, Short span 15 -> 0)'
}

run_tests "$@"
