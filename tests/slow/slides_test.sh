#!/usr/bin/env bash
# Builds every lecture, and presses the clicker through each in headless Chromium.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/../e2e/viewer.sh"

# Says each thing that leaves its slide or runs into another, and then what the clicker did.
# shellcheck disable=SC2016
PROBE='<script>
const say = text => document.body.append("\nSAID " + text + "\n");
onerror = message => say("ERROR " + message);
const pictures = new Set();
let presses = 0;
for (let before; before !== `${at} ${step}`; presses++) {
  before = `${at} ${step}`;
  const slide = slides[at], frame = slide.getBoundingClientRect();
  for (const part of slide.querySelectorAll("h1, h2, p, li, td, .line, footer, .exhibit")) {
    const box = part.getBoundingClientRect();
    if (box.width && (box.bottom > frame.bottom + 1 || part.scrollWidth > part.clientWidth + 2 ||
                      part.matches(".exhibit") && part.scrollHeight > part.clientHeight + 2))
      say(`CUT OFF on slide ${at + 1}: ${part.textContent.trim().slice(0, 40)}`);
  }
  if (filmOf(slide)) pictures.add(filmOf(slide).document.getElementById("frame").innerHTML);
  dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown"}));
}
say(`END ${at + 1} ${presses} ${pictures.size}`);
</script>'

test_every_lecture_builds_steps_to_its_end_and_fits_its_slides() {
    need_viewer
    need pandoc chromium
    make -s -j2 -C "$ROOT" -o "$(dirname "$WARPREEL")/warpreel" BUILD="$(dirname "$WARPREEL")" \
        SLIDES="$PWD/decks" lectures >/dev/null
    local lecture name count last presses pictures all_pictures=0 lectures=("$ROOT"/slides/0*.md)
    expect_equal "${#lectures[@]}" 8 lectures
    for lecture in "${lectures[@]}"; do
        name=decks/$(basename "$lecture" .md) count=$(grep -c '^## ' "$lecture")
        expect_equal "$(grep -c '^## Predict' "$lecture")" 2 "questions in $name"
        expect_equal "$(unzip -l "$name.pptx" | grep -c 'ppt/slides/slide')" $((count + 1)) "$name.pptx"
        expect_equal "$(unzip -l "$name.pptx" | grep -c 'notesSlides/notesSlide')" "$count" "its notes"
        expect_equal "$(head -c 5 "$name.pdf")" %PDF-
        expect_equal "$(grep -ciE '(src|href)="[^#d]|@import' "$name.html")" 0 'links to other files'
        cat "$name.html" - <<<"$PROBE" >probe.html
        open_in_browser probe.html
        expect_equal "$(grep -v '^END' said | sort -u)" '' "trouble in $name"
        read -r _ last presses pictures <said
        expect_equal "$last" $((count + 1)) "the last slide of $name"
        ((presses > last)) || fail "nothing in $name steps"
        all_pictures=$((all_pictures + pictures))
    done
    ((all_pictures > 50)) || fail "the animations showed only $all_pictures pictures"
    for name in $(warpreel grade --list | cut -d ' ' -f 1); do
        expect_in <(cat "${lectures[@]}") "warpreel grade $name\`"
    done
}

run_tests "$@"
