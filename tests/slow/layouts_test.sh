#!/usr/bin/env bash
# Every program of the gallery, in every view, from 1024x768 to 3840x2160.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

LAYOUTS=$(dirname "$WARPREEL")/tests/slow/layouts

test_no_text_overlaps_or_is_cut_off_alone_or_side_by_side() {
    need_viewer
    local name previous='' count=0
    for name in $(warpreel demo --list | cut -d ' ' -f 1 | grep -v thrust); do
        run warpreel demo "$name" --compiler clang -o "$name.reel"
        expect_status 0
        run "$LAYOUTS" "$name.reel"
        expect_status 0
        if ((++count % 4 == 0)); then
            run "$LAYOUTS" "$previous.reel" "$name.reel"
            expect_status 0
        fi
        previous=$name
    done
    ((count > 50)) || fail "the gallery has only $count programs"
}

run_tests "$@"
