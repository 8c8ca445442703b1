#!/usr/bin/env bash
# Every lab's solutions, starter and wrong submissions, compiled with clang.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/labs.sh
source "$ROOT/tests/e2e/labs.sh"

define_lab_tests clang
run_tests "$@"
