#!/usr/bin/env bash
# Builds every lecture, and presses the clicker through each in headless Chromium.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/../e2e/viewer.sh"

LECTURES=("$ROOT"/slides/[0-9]*.md)

# build_and_present NAME: leaves the lecture's files, and what deck.mjs printed, in $SHARED/NAME.
build_and_present() {
    local build
    build=$(dirname "$WARPREEL")
    make -s -C "$ROOT" -o "$build/warpreel" BUILD="$build" SLIDES="$SHARED/$1" ONLY="$1" lectures \
        >/dev/null
    cd "$SHARED/$1" || return
    node "$ROOT/tests/browser/deck.mjs" "$1.html" >browser.log
}

enter_lecture() {
    need_viewer
    need pandoc chromium chromedriver node
    once "$1" build_and_present "$1"
    cd "$SHARED/$1" || return
}

# In PowerPoint, each picture has the text that the lecture gives it, and nothing more.
expect_alternative_texts() {
    expect_equal "$(unzip -p "$1.pptx" 'ppt/slides/*.xml' | tr '\n' ' ' |
        grep -o 'descr="[^"]*"' | cut -d '"' -f 2 | sed "s/&#39;/'/g" | sort)" \
        "$(grep -o ' alt="[^"]*"' "$ROOT/slides/$1.md" | cut -d '"' -f 2 | sort)" 'alternative texts'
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

expect_lecture_works() {
    local source=$ROOT/slides/$1.md count last presses
    enter_lecture "$1"
    count=$(grep -c '^## ' "$source")
    (($(grep -c '^## Predict' "$source") >= 2)) || fail 'too few questions'
    expect_equal "$(unzip -l "$1.pptx" | grep -c 'ppt/slides/slide')" $((count + 1)) "$1.pptx"
    expect_equal "$(unzip -l "$1.pptx" | grep -c 'notesSlides/notesSlide')" "$count" 'its notes'
    expect_equal "$(head -c 5 "$1.pdf")" %PDF-
    expect_equal "$(sed "s|<a href=\"$1.replays/||" "$1.html" |
        grep -ciE '(src|href)="[^#d]|@import')" 0 'links to other files'
    expect_alternative_texts "$1"
    expect_replays "$1"
    expect_equal "$(grep -v '^END' browser.log | sort -u)" '' 'faults in the browser'
    read -r _ last presses _ <browser.log
    expect_equal "$last" $((count + 1)) 'the last slide'
    ((presses > last)) || fail 'no slide has more than one step'
}

for lecture in "${LECTURES[@]}"; do
    name=${lecture##*/} name=${name%.md}
    add_case "builds_steps_and_fits_$name" expect_lecture_works "$name"
done

test_the_animations_show_many_pictures() {
    local lecture pictures total=0
    for lecture in "${LECTURES[@]}"; do
        enter_lecture "$(basename "$lecture" .md)"
        read -r _ _ _ pictures < <(grep '^END' browser.log)
        total=$((total + pictures))
    done
    ((total > 50)) || fail "the animations showed only $total pictures"
}

test_the_lectures_name_every_lab() {
    local name
    for name in $(warpreel grade --list | cut -d ' ' -f 1); do
        expect_in <(cat "${LECTURES[@]}") "warpreel grade $name\`"
    done
}

run_tests "$@"
