#!/usr/bin/env bash
# Findings in kernels, with both compilers and in unoptimized builds.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/mistakes.sh
source "$ROOT/tests/e2e/mistakes.sh"

test_each_program_is_judged_rightly_broken_and_mended() {
    for compiler in $(compilers); do
        judge_mistakes --compiler "$compiler" -- "$MISTAKES"/*.cu
    done
}

test_correct_programs_and_barriers_are_judged_rightly_unoptimized() {
    for compiler in $(compilers); do
        judge_mistakes --compiler "$compiler" -G -- "$MISTAKES"/{ok,barrier}_*.cu
    done
}

run_tests "$@"
