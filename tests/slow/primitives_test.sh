#!/usr/bin/env bash
# The gallery's libraries: the readable primitives, and the tuned ones.
# shellcheck source=tests/e2e/gallery.sh
source "$(dirname "$0")/../e2e/gallery.sh"

expect_primitives_right() {
    local size
    for size in 0 1 256 1301; do
        run warpreel run --compiler "$COMPILER" "$PROGRAMS/gallery/primitives.cu" -- "$size"
        expect_status 0
        expect_equal "$(<"$STDOUT")" ok "the verdict for $size values"
    done
}

add_compiler_cases primitives the_primitives_agree_with_the_standard_library expect_primitives_right

test_the_tuned_library_agrees_with_serial_code() {
    expect_tuned_right 0 1 37 20001
}

run_tests "$@"
