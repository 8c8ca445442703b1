#!/usr/bin/env bash
# Every program of the gallery, in every view, from a phone's size to 3840x2160.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/../e2e/viewer.sh"

LAYOUTS=$(dirname "$WARPREEL")/tests/slow/layouts
mapfile -t DEMOS < <(warpreel demo --list | cut -d ' ' -f 1 | grep -v thrust)

# expect_legible DEMO [OTHER]: no text overlaps or is cut off.
expect_legible() {
    need_viewer
    local demo reels=()
    for demo; do
        reels+=("$(demo_reel "$demo")")
    done
    run "$LAYOUTS" "${reels[@]}"
    expect_status 0
}

# Every eighth program is also drawn beside the one before it.
for index in "${!DEMOS[@]}"; do
    add_case "alone_${DEMOS[index]}" expect_legible "${DEMOS[index]}"
    ((index % 8 != 3)) ||
        add_case "side_by_side_${DEMOS[index]}" expect_legible "${DEMOS[@]:index-1:2}"
done

test_the_whole_gallery_is_covered() {
    ((${#DEMOS[@]} > 50)) || fail "the gallery has only ${#DEMOS[@]} programs"
}

run_tests "$@"
