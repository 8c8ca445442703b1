# shellcheck shell=bash
# The harness for tests of the real command. A test file reads:
#
#   #!/usr/bin/env bash
#   # shellcheck source=tests/e2e/lib.sh
#   source "$(dirname "$0")/../e2e/lib.sh"
#
#   test_a_missing_file_is_named() {
#       run warpreel report nothing.reel
#       expect_status 2
#       expect_stderr 'nothing.reel'
#   }
#
#   run_tests "$@"
#
# Each test_ function runs in an empty folder of its own, under `set -e`, and ends at its first
# failed expectation. `bash tests/e2e/FILE WORD` runs only the tests with WORD in their names.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export ROOT PROGRAMS=$ROOT/tests/programs DATA=$ROOT/tests/data
export WARPREEL=${WARPREEL:-$ROOT/build/warpreel}
# All tests share one compile cache, apart from the user's, and none opens a window on the desktop.
XDG_CACHE_HOME=$(dirname "$WARPREEL")/test-cache
export XDG_CACHE_HOME
unset DISPLAY WAYLAND_DISPLAY MAKEFLAGS MAKELEVEL

readonly SKIPPED=77

warpreel() {
    "$WARPREEL" "$@"
}

# run COMMAND...: keeps its exit status in $STATUS, and its output in the files $STDOUT and $STDERR.
run() {
    LAST_COMMAND=$*
    STATUS=0
    "$@" >"$STDOUT" 2>"$STDERR" || STATUS=$?
}

fail() {
    {
        echo "$*"
        if [[ -n ${LAST_COMMAND:-} ]]; then
            echo "last run: $LAST_COMMAND (exit status $STATUS)"
            head -n 40 "$STDOUT" | cut -c 1-300 | sed 's/^/stdout| /'
            head -n 40 "$STDERR" | cut -c 1-300 | sed 's/^/stderr| /'
        fi
    } >&2
    exit 1
}

# skip REASON: ends this test.
skip() {
    echo "$*" >"$CASE/skipped"
    exit "$SKIPPED"
}

# need PROGRAM...: skips this test where one is not installed.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

need_viewer() {
    [[ ${HEADLESS:-} != 1 ]] || skip "this build has no viewer"
}

# The compilers that are installed, for `for compiler in $(compilers)`. Reports a missing nvcc.
# nvcc is slow, so `make test` leaves its half to `make test-slow`.
compilers() {
    echo clang
    [[ -z ${CLANG_ONLY:-} ]] || return 0
    if command -v nvcc >/dev/null; then
        echo nvcc
    else
        echo "its nvcc half: nvcc is not installed" >"$CASE/skipped"
    fi
}

expect_status() {
    [[ $STATUS == "$1" ]] || fail "expected exit status $1, got $STATUS"
}

# expect_equal ACTUAL EXPECTED [WHAT]
expect_equal() {
    [[ $1 == "$2" ]] || fail "${3:-value}: expected '$2', got '$1'"
}

# expect_in FILE TEXT and expect_not_in FILE TEXT look for plain text; expect_match FILE PATTERN
# takes an extended regular expression.
expect_in() {
    grep -qF -- "$2" "$1" || fail "expected '$2' in ${1##*/}"
}

expect_not_in() {
    expect_exists "$1"
    ! grep -qF -- "$2" "$1" || fail "did not expect '$2' in ${1##*/}"
}

expect_match() {
    grep -qE -- "$2" "$1" || fail "expected a line like /$2/ in ${1##*/}"
}

expect_stdout() {
    expect_in "$STDOUT" "$1"
}

expect_stderr() {
    expect_in "$STDERR" "$1"
}

expect_exists() {
    [[ -e $1 ]] || fail "expected $1 to exist"
}

# The file exists and is not empty.
expect_file() {
    [[ -s $1 ]] || fail "expected $1 to exist and not be empty"
}

expect_no_file() {
    [[ ! -e $1 ]] || fail "did not expect $1 to exist"
}

# expect_json FILE FILTER EXPECTED: compares with jq's compact output, where strings are bare.
expect_json() {
    local actual
    actual=$(jq -cr "$2" "$1") || fail "jq could not apply '$2' to $1"
    expect_equal "$actual" "$3" "$2"
}

run_case() {
    mkdir -p "$CASE/work"
    cd "$CASE/work" || exit 1
    STDOUT=$CASE/stdout STDERR=$CASE/stderr
    set -eE
    trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
    "$1"
}

# $SHARED is a folder that lasts for the whole file, for what is costly to make.
run_tests() {
    local name status passed=0 failed=0 skipped=0
    SHARED=$(mktemp -d) || exit 2
    trap 'rm -rf "$SHARED"' EXIT
    for name in $(compgen -A function test_); do
        [[ $name == *"${1:-}"* ]] || continue
        CASE=$SHARED/$name
        # Not in a condition, where bash would ignore `set -e`.
        (run_case "$name") >"$SHARED/$name.log" 2>&1
        status=$?
        if ((status == 0)); then
            echo "pass ${name#test_}"
            ((++passed))
        elif [[ $status == "$SKIPPED" && -e $CASE/skipped ]]; then
            ((++skipped))
        else
            echo "FAIL ${name#test_}"
            sed 's/^/    /' "$SHARED/$name.log"
            ((++failed))
        fi
        [[ ! -e $CASE/skipped ]] || echo "skip ${name#test_}: $(<"$CASE/skipped")"
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0 && passed + skipped > 0))
}
