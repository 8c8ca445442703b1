#!/usr/bin/env bash
# Builds every lecture, and presses the clicker through each in headless Chromium. With a
# lecture's name, such as 05-scan, it checks only that one.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/../e2e/viewer.sh"

if [[ ${1:-} == [0-9]* ]]; then
    export LECTURE=$1
    shift
fi
mapfile -t LECTURES < <(basename -s .md "$ROOT/slides/${LECTURE:-}"*.md | grep '^[0-9]')

build_lecture() {
    local build
    build=$(dirname "$WARPREEL")
    make -s -C "$ROOT" -o "$build/warpreel" BUILD="$build" SLIDES="$SHARED/$1" ONLY="$1" lectures \
        >/dev/null
}

# need_lecture NAME: leaves the lecture's files in $SHARED/NAME.
need_lecture() {
    need_viewer
    need pandoc chromium
    once "$1" build_lecture "$1"
}

# In PowerPoint, each picture has the text that the lecture gives it, and nothing more.
expect_alternative_texts() {
    expect_equal "$(unzip -p "$1.pptx" 'ppt/slides/*.xml' | tr '\n' ' ' |
        grep -o 'descr="[^"]*"' | cut -d '"' -f 2 | sed "s/&#39;/'/g" | sort)" \
        "$(grep -o ' alt="[^"]*"' "$ROOT/slides/$1.md" | cut -d '"' -f 2 | sort)" \
        'alternative texts'
    expect_equal "$(grep -o 'aria-label="[^"]*"' "$1.html" | grep -c /)" 0 'paths in labels'
}

# Each live footer links to a page of the viewer, which opens at the demo that the footer names.
expect_replays() {
    local demo page count=0
    while read -r demo page; do
        expect_in "$page" "<title>$demo "
        count=$((count + 1))
    done < <(sed -n 's/.*<b>Live<.b> <code>warpreel demo \([^ ]*\).*href="\([^"]*\)".*/\1 \2/p' \
        "$1.html")
    expect_equal "$count" "$(grep -c '<b>Live</b>' "$1.html")" replays
}

count_slides() {
    grep -c "^## ${2:-}" "$ROOT/slides/$1.md"
}

expect_lecture_builds() {
    local count
    need_lecture "$1"
    cd "$SHARED/$1" || return
    count=$(count_slides "$1")
    expect_equal "$(unzip -l "$1.pptx" | grep -c 'ppt/slides/slide')" $((count + 1)) "$1.pptx"
    expect_equal "$(unzip -l "$1.pptx" | grep -c 'notesSlides/notesSlide')" "$count" 'its notes'
    expect_equal "$(head -c 5 "$1.pdf")" %PDF-
    expect_equal "$(sed "s|<a href=\"$1.replays/||" "$1.html" |
        grep -ciE '(src|href)="[^#d]|@import')" 0 'links to other files'
    expect_alternative_texts "$1"
    expect_replays "$1"
}

expect_lecture_fills_a_class() {
    local source=$ROOT/slides/$1.md questions minutes total
    questions=$(count_slides "$1" Predict:)
    ((questions >= 4)) || fail "only $questions questions"
    expect_equal "$(grep '^## ' "$source" | grep -A 1 '^## Predict:' | grep -c '^## Answer:')" \
        "$questions" 'questions that an answer follows'
    (($(count_slides "$1" 'Worked example:') >= 3)) || fail 'fewer than three worked examples'
    mapfile -t minutes < <(sed -n '/^::: notes/{n;s/^\([0-9][0-9]*\) min\. .*/\1/p}' "$source")
    expect_equal "${#minutes[@]}" "$(count_slides "$1")" 'notes that begin with their minutes'
    total=$(($(printf '%s+' "${minutes[@]}")0))
    ((total >= 72 && total <= 76)) || fail "the slides take $total minutes, and not 72 to 76"
}

for name in "${LECTURES[@]}"; do
    add_case "plans_75_minutes_in_$name" expect_lecture_fills_a_class "$name"
    add_case "builds_$name" expect_lecture_builds "$name"
done

# Chromium takes longer to start than to present a lecture, so one presents them all.
test_every_slide_steps_and_fits() {
    local name last presses pictures animations decks=()
    need chromedriver node
    for name in "${LECTURES[@]}"; do
        need_lecture "$name"
        decks+=("$SHARED/$name/$name.html")
    done
    node "$ROOT/tests/browser/deck.mjs" "${decks[@]}" >browser.log
    expect_equal "$(grep -v '^[^ ]* END' browser.log | sort -u)" '' 'faults in the browser'
    for name in "${LECTURES[@]}"; do
        read -r _ _ last presses pictures < <(grep "^$name: END" browser.log)
        expect_equal "$last" $(($(count_slides "$name") + 1)) "the last slide of $name"
        ((presses > last)) || fail "no slide of $name has more than one step"
        animations=$(grep -c '^```{\.animation' "$ROOT/slides/$name.md" || true)
        ((pictures >= 2 * animations)) || fail "$name's animations showed only $pictures pictures"
    done
}

# expect_diagram_refused LINE MESSAGE
expect_diagram_refused() {
    printf '## A diagram\n\n~~~{.boxes alt="A box."}\n%s\n~~~\n' "$1" >bad.md
    local folder=$PWD
    ! (cd "$ROOT" && slides/tools/build.sh "$WARPREEL" "$folder/bad.md" "$folder") 2>error.log ||
        fail "built a diagram of: $1"
    expect_in error.log "in 'A diagram': $2"
}

test_a_faulty_diagram_stops_the_build() {
    need pandoc
    mkdir work
    "$ROOT/slides/tools/reference.sh" work/reference.pptx
    expect_diagram_refused 'box 0 0 40 40 mauve' 'no colour is called mauve'
    expect_diagram_refused 'box 0 0 40 blue' 'a diagram cannot have the line'
    expect_diagram_refused 'box 0 0 40 40 blue: Registers' "'Registers' does not fit its box"
    expect_diagram_refused 'box 0 480 40 40 blue' 'the diagram is 520 high'
    expect_diagram_refused 'box 1140 0 40 40 blue' 'a shape ends at 1180'
}

# A product of side 384 has 384 / 6 FLOPs for each byte of its matrices, and 2 for each 8 that the
# naive kernel loads. 8 SMs at 1.98 GHz that serve 128 bytes a cycle make 2,028 GB/s.
expect_roofline_counts_the_bytes_that_it_names() {
    need_lecture 09-tiling
    cd "$SHARED/09-tiling" || return
    expect_match 09-tiling.html 'byte through DRAM[^"]* Naive: [0-9,]+ at an intensity of 64[.]'
    expect_match 09-tiling.html 'store[^"]* 2,028 GB[^"]* Naive: [0-9,]+ at an intensity of 0.25'
}
[[ ${LECTURES[*]} != *09-tiling* ]] ||
    add_case a_roofline_counts_its_bytes expect_roofline_counts_the_bytes_that_it_names

test_the_lectures_name_every_lab() {
    local name
    for name in $(warpreel grade --list | cut -d ' ' -f 1); do
        grep -qF "warpreel grade $name\`" "$ROOT"/slides/[0-9]*.md || fail "no lecture names $name"
    done
}

run_tests "$@"
