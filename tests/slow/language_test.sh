#!/usr/bin/env bash
# The CUDA language and its built-in functions, with clang. tests/slow/compilers_test.sh has the rest.
# shellcheck source=tests/e2e/language.sh
source "$(dirname "$0")/../e2e/language.sh"

test_the_language_works() {
    expect_language --compiler clang
}

test_the_optimizer_keeps_the_lessons() {
    expect_clang_keeps_the_lessons
}

run_tests "$@"
