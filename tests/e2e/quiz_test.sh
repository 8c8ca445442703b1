#!/usr/bin/env bash
# `warpreel quiz`.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# Each kind of answer, a picture, and code with brackets.
SAMPLE=(active-lanes faster-banks fold-cell stream-race --questions 4 --seed sample)

quiz() {
    warpreel quiz --quiet --compiler clang "$@" 2>/dev/null
}

family_count() {
    warpreel quiz --list | grep -c '^  '
}

# ask FILE FAMILY FILTER
ask() {
    jq -r --arg family "$2" "first(.questions[] | select(.family == \$family)) | $3" "$1"
}

every_family() {
    once all quiz all --questions "$(family_count)" --seed every -o "$SHARED/all.json"
}

sample() {
    once sample quiz "${SAMPLE[@]}" -o "$SHARED/sample.json"
}

test_every_family_agrees_with_its_run() {
    every_family
    expect_json "$SHARED/all.json" '[.questions[].family] | unique | length' "$(family_count)"
    expect_json "$SHARED/all.json" '[.questions[].topic] | unique | length' 10
    expect_json "$SHARED/all.json" .discarded 0
    expect_json "$SHARED/all.json" '.rules | startswith("A warp has 32 lanes")' true
    expect_json "$SHARED/all.json" '[.compilers, .cross_checked]' '[["clang"],false]'
    # shellcheck disable=SC2016 # jq expands it
    expect_json "$SHARED/all.json" '[.questions[] | select(.kind == "number") |
        select(. as $q | .explanation | contains($q.answer | tostring) | not) | .family]' '[]'
}

# expect_run_gives FAMILY FILTER: the filter sees the report, and $printed.
expect_run_gives() {
    every_family
    ask "$SHARED/all.json" "$1" .source >question.cu
    run warpreel run --compiler clang question.cu --report report.json
    expect_equal "$(jq -r --arg printed "$(cat "$STDOUT")" "$2" report.json)" \
        "$(ask "$SHARED/all.json" "$1" .answer)" "$1"
}

# shellcheck disable=SC2016 # jq expands it
add_case a_source_prints_its_answer expect_run_gives merge-path '$printed'
add_case a_source_has_its_sectors expect_run_gives strided-load '.launches[0].global_load.sectors'
add_case a_source_has_its_race expect_run_gives missing-barrier \
    '[.findings[].locations[].line] | max'
add_case a_source_has_its_faster_kernel expect_run_gives faster-banks \
    '.launches | min_by(.estimate.ns).kernel'

test_both_compilers_are_asked() {
    need nvcc
    local request=(all --questions 5)
    [[ -z ${TEST_ALL:-} ]] || request=(all --questions "$(family_count)" --versions 4)
    run warpreel quiz "${request[@]}" --seed both -o both.json
    expect_status 0
    expect_stderr 'nvcc has run'
    expect_json both.json '[.compilers, .cross_checked]' '[["clang","nvcc"],true]'
    expect_json both.json '.discarded * 20 <= (.questions | length)' true
}

# This nvcc compiles another program than it was given: each lane starts with one more.
test_a_question_on_which_the_compilers_differ_is_never_asked() {
    need nvcc
    mkdir bin
    cat >bin/nvcc <<END
#!/bin/sh
[ ! -e question.cu ] || sed -i 's/int v = \([0-9]\) \* lane;/int v = \1 * lane + 1;/' question.cu
exec $(command -v nvcc) "\$@"
END
    chmod +x bin/nvcc
    PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache \
        run warpreel quiz two-shuffles --questions 1 --seed 1 -o never.json
    expect_status 2
    expect_stderr 'nvcc does not confirm a variant of two-shuffles'
    expect_no_file never.json
}

test_a_seed_gives_the_same_bytes_and_another_seed_other_questions() {
    quiz "${SAMPLE[@]}" -o one.zip
    TZ=Asia/Tokyo quiz "${SAMPLE[@]}" -o two.zip
    cmp one.zip two.zip
    sample
    quiz fold-cell --questions 1 --seed other -o other.json
    [[ $(ask other.json fold-cell .source) != "$(ask "$SHARED/sample.json" fold-cell .source)" ]] ||
        fail 'the seed changed nothing'
    # It is the same on every machine.
    expect_json "$SHARED/sample.json" '[.questions[].answer]' '[[0,1,5,16,21,25],"A",25,26]'
}

test_versions_share_families_and_papers_hold_no_answers() {
    local request=(fold-cell tree-scan --questions 2 --versions 2 --seed hidden-seed) version
    quiz "${request[@]}" -o exam.json
    expect_json exam.json '[.questions[] | .version + .family] | join(" ")' \
        'Afold-cell Atree-scan Bfold-cell Btree-scan'
    expect_json exam.json '[.questions[].source] | unique | length' 4
    run warpreel quiz --compiler clang "${request[@]}" --title 'Q&A <1>' -o exam.html
    expect_status 0
    expect_stderr 'marks need a supervised room'
    expect_stderr 'only clang is used'
    for version in A B; do
        expect_in "exam-$version.html" "<h1>Q&amp;A &lt;1&gt;, version $version</h1>"
        expect_in "exam-$version.html" 'A warp has 32 lanes'
        ! grep -E 'hidden-seed|After round|holds|<script|data-' "exam-$version.html" ||
            fail 'the paper gives something away'
        expect_equal "$(grep -oP '(?<=<b>)[^<]*' "exam-$version-key.html")" \
            "$(jq -r ".questions[] | select(.version == \"$version\").answer" exam.json)" key
    done
}

exam() {
    run warpreel quiz --compiler clang fold-cell --questions 1 "$@" -o exam.html
}

# expect_exam_is_kept ARGUMENT...
expect_exam_is_kept() {
    local before
    before=$(cksum exam-*)
    exam "$@"
    expect_status 2
    expect_stderr 'is from another exam, so nothing was written. Choose another name with -o'
    expect_equal "$(cksum exam-*)" "$before" "the files after $*"
}

test_an_exam_never_replaces_or_joins_another() {
    exam --versions 2 --seed first
    expect_status 0
    cp exam-A-key.html printed
    expect_exam_is_kept --versions 2
    expect_exam_is_kept --versions 2 --seed second
    expect_exam_is_kept --versions 1 --seed first
    rm exam-A.html
    exam --versions 3 --seed first
    expect_status 0
    cmp exam-A-key.html printed
    expect_in exam-A.html '1 point · Version A'
    rm exam-[AB]* exam-C.html
    expect_exam_is_kept --versions 2 --seed second
    echo old >one.json
    quiz fold-cell --questions 1 --versions 2 --seed first -o one.json
    expect_json one.json .seed first
}

test_neighbouring_versions_have_different_answers() {
    quiz faster-banks --questions 1 --versions 4 --seed neighbours -o choice.json
    expect_json choice.json '[.questions[].answer] | add | . == "ABAB" or . == "BABA"' true
}

test_a_hint_works_as_typed() {
    every_family
    ask "$SHARED/all.json" gather-load .source >question.cu
    local command
    # shellcheck disable=SC2016 # the backticks are text
    read -ra command < <(ask "$SHARED/all.json" gather-load .check | grep -oP '(?<=`)warpreel[^`]*')
    run "${command[@]}" --compiler clang
    expect_json report.json '.launches[0].global_load.sectors' \
        "$(ask "$SHARED/all.json" gather-load .answer)"
    expect_json "$SHARED/all.json" '.questions[] | select(.family == "segmented-scan").check |
        endswith("round 2 ends with step 3.")' true
}

# xml_text FILE XPATH, for a document with any namespace.
xml_text() {
    sed 's/ xmlns="[^"]*"//' "$1" | xmllint --xpath "string($2)" -
}

# expect_program FILE XPATH FAMILY: after both layers of escapes, the listing is the source.
expect_program() {
    xml_text "$1" "$2" >question.html
    expect_in question.html 'A warp has 32 lanes'
    expect_equal "$(xmllint --html --xpath 'string(//pre)' question.html | cut -c 5-)" \
        "$(ask "$SHARED/sample.json" "$3" .source)" "$3"
}

test_moodle_gets_the_programs_answers_and_pictures() {
    need xmllint
    sample
    quiz "${SAMPLE[@]}" --title 'A/B & C' -o bank.xml
    expect_equal "$(xml_text bank.xml //category/text)" "\$course\$/top/A//B & C"
    expect_program bank.xml '//question[5]/questiontext/text' stream-race
    expect_not_in question.html '('
    expect_equal "$(xml_text bank.xml '//question[@type="shortanswer"]/answer[2]/text')" \
        "$(ask "$SHARED/sample.json" active-lanes '.answer | join(",")')"
    expect_equal "$(xml_text bank.xml '//question[@type="multichoice"]/answer[@fraction=100]')" \
        "Kernel $(ask "$SHARED/sample.json" faster-banks .answer)"
    expect_equal "$(xml_text bank.xml '//question[@type="numerical"]/answer/text')" \
        "$(ask "$SHARED/sample.json" fold-cell .answer)"
    expect_in bank.xml "@@PLUGINFILE@@/$(xml_text bank.xml //file/@name)"
    xml_text bank.xml //file | base64 -d | xmllint --noout -
}

test_canvas_gets_the_programs_answers_and_pictures() {
    need xmllint unzip
    sample
    quiz "${SAMPLE[@]}" -o quiz.zip
    unzip -q quiz.zip
    local assessment picture
    assessment=$(xml_text imsmanifest.xml '//resource[@type="imsqti_xmlv1p2"]/file/@href')
    expect_program "$assessment" '//item[3]/presentation/material/mattext' fold-cell
    picture=$(xmllint --html --xpath 'string(//img/@src)' question.html)
    xmllint --noout "$picture"
    expect_equal "$(xml_text imsmanifest.xml '//resource[@type="webcontent"]/file/@href')" \
        "$picture"
    expect_equal "$(for i in 1 2 3 4; do xml_text "$assessment" "//item[$i]//varequal"; done)" \
        "$(jq -r '.questions[] | [.answer] | flatten | join(", ")' "$SHARED/sample.json")"
}

test_the_practice_page_marks_answers_and_replays() {
    need chromium chromedriver node
    sample
    quiz "${SAMPLE[@]}" -o practice.html
    local lanes mask kernel cell
    lanes=$(ask "$SHARED/sample.json" active-lanes '.answer | reverse | join(" and ")')
    mask=$(ask "$SHARED/sample.json" active-lanes '.answer | map(pow(2; .)) | add')
    printf -v mask '0x%x' "$mask"
    kernel=$(ask "$SHARED/sample.json" faster-banks .answer)
    cell=$(ask "$SHARED/sample.json" fold-cell .answer)
    run node "$ROOT/tests/browser/quiz.mjs" practice.html 1=0-32 1=0..31 "1=lanes $lanes" \
        "1=$mask" "2=$kernel" 3= "3= $cell.0" 4=1
    expect_equal "$(grep -v ^REPLAY "$STDOUT")" "1=0-32: unread, hidden
1=0..31: wrong, hidden
1=lanes $lanes: right, shown
1=$mask: right, shown
2=$kernel: right, shown
3=: unread, hidden
3= $cell.0: right, shown
4=1: wrong, hidden
4 of 4 answered, 2 right at the first try"
    expect_equal "$(grep ^REPLAY "$STDOUT" | sort -u | wc -l)" 4 'different replays'
    expect_in practice.html 'A warp has 32 lanes'
    expect_equal "$(grep -c 'script id=module' practice.html)" 1 'copies of the viewer'
}

test_every_family_has_a_replay() {
    need chromium chromedriver node
    quiz all --questions "$(family_count)" --seed every -o practice.html
    run node "$ROOT/tests/browser/quiz.mjs" practice.html
    expect_equal "$(grep -c '^REPLAY .' "$STDOUT")" "$(family_count)"
    expect_not_in "$STDOUT" 'TOO WIDE'
}

# expect_refusal MESSAGE ARGUMENT...
expect_refusal() {
    run warpreel quiz "${@:2}"
    expect_status 2
    expect_stderr "$1"
}

test_usage_mistakes_are_explained() {
    expect_refusal "there is no topic 'cooking'. Choose from model, warps, memory," \
        cooking -o q.json
    expect_refusal 'name a topic' -o q.json
    expect_refusal 'Name a file with -o' scan
    expect_refusal 'which format?' scan -o q.pdf
    expect_refusal --questions scan --questions 0 -o q.json
    expect_refusal '--seed takes some text' scan --seed $'\xff' -o q.json
    expect_refusal 'cannot write missing/q.json' scan -o missing/q.json
    expect_refusal 'scan-work has too few different variants' scan-work --questions 300 \
        --versions 2 --seed 1 --compiler clang -o q.json
    expect_no_file q.json
}

run_tests "$@"
