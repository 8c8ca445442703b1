#!/usr/bin/env bash
# Submissions, rubrics and gradebooks in the encodings that editors and spreadsheets write.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

# encode ENCODING: converts standard input. A name that ends in +BOM gets a byte order mark.
encode() {
    { [[ $1 != *+BOM ]] || printf '\xef\xbb\xbf' && cat; } | iconv -f UTF-8 -t "${1%+BOM}"
}

# gradebook SCORE NAME...
gradebook() {
    local name
    printf 'Full name,Assignment: Squares (Real)\r\n'
    for name in "${@:2}"; do
        printf '%s,%s\r\n' "$name" "$1"
    done
}

# expect_filled ENCODING NAME...: every name is matched, and only the scores change. Each student
# submits an empty file, which scores 0 with no compiling.
expect_filled() {
    local name
    rm -rf in out
    for name in "${@:2}"; do
        mkdir -p "in/$name"
        : >"in/$name/lab.cu"
    done
    gradebook - "${@:2}" | encode "$1" >book.csv
    run warpreel class "$SQUARES" in -o out --gradebook book.csv
    expect_status 0
    cmp <(gradebook 0 "${@:2}" | encode "$1") out/gradebook.csv || fail "wrong in $1: ${*:2}"
}

test_a_short_windows_1252_gradebook_is_matched_by_name() {
    expect_filled WINDOWS-1252 'Iñaki Peña'
    expect_filled WINDOWS-1252 'Søren Åberg' 'Niccolò Fò'
    expect_filled WINDOWS-1252 'Šime Žic' 'Zoë Müller' 'João Conceição'
}

test_a_short_gbk_gradebook_is_matched_by_name() {
    expect_filled GBK 王芳
    expect_filled GBK 王喆 李娜 张伟
}

test_a_unicode_gradebook_is_written_back_in_its_own_encoding() {
    local encoding
    for encoding in UTF-8+BOM UTF-16{LE,BE}{+BOM,}; do
        expect_filled "$encoding" 'Zoë Müller' 王芳
    done
}

test_a_cyrillic_gradebook_is_detected() {
    expect_filled WINDOWS-1251 'Иван Петров' 'Анна Смирнова'
}

test_a_gradebook_may_mix_utf8_and_windows_1252() {
    expect_filled UTF-8 王芳 'Zoë Müller'
    { gradebook - 王芳 && printf 'Zo\xeb M\xfcller,-\r\n'; } >book.csv
    run warpreel class "$SQUARES" in -o out --gradebook book.csv
    expect_stdout 'with 2 scores'
}

test_a_rubric_keeps_its_title() {
    local encoding title
    : >empty.cu
    while read -r encoding title; do
        rubric_with ".title = \"$title\""
        encode "$encoding" <labs/squares/rubric.json >encoded
        mv encoded labs/squares/rubric.json
        grade_json squares empty.cu
        expect_json "$STDOUT" .title "$title"
    done <<'EOF'
WINDOWS-1252 Carrés – Peña
GBK 平方
UTF-16LE Größe 平方
UTF-16BE+BOM Größe 平方
EOF
}

# In Shift-JIS the last character ends in a backslash's byte, which would comment out the next line.
test_a_shift_jis_submission_earns_full_marks() {
    changed utf8.cu '3s|$| // スレッドごとに一つの要素を計算する機能|'
    encode CP932 <utf8.cu >mine.cu
    expect_full_marks "$SQUARES" mine.cu
}

run_tests "$@"
