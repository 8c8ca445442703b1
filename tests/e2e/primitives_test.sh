#!/usr/bin/env bash
# The gallery's library of primitives.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

test_the_primitives_agree_with_the_standard_library() {
    for compiler in $(compilers); do
        for size in 0 1 256 1301; do
            run warpreel run --compiler "$compiler" "$PROGRAMS/gallery/primitives.cu" -- "$size"
            expect_status 0
            expect_equal "$(<"$STDOUT")" ok "$compiler, $size values"
        done
    done
}

run_tests "$@"
