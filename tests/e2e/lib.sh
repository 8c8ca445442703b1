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
# Each test_ function is a case. It runs in an empty folder of its own, under `set -e`, and ends at
# its first failed expectation. Cases run side by side and in any order: they share files only
# through `once`. For a list of like things, define a case for each with `add_case` or
# `add_compiler_cases`. `bash tests/e2e/FILE WORD` runs only the cases with WORD in their names.
#
# CLANG_ONLY=1 leaves out nvcc wherever clang runs the same checks. TEST_ALL=1 is `make test-all`.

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

# The working folder is part of the compile cache's key. Programs that many files of tests trace,
# as the gallery's are, compile only once if all use this. Paths must be absolute.
warpreel_from_root() {
    env -C "$ROOT" "$WARPREEL" "$@"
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

need_cccl() {
    [[ -e /usr/include/thrust && -e /usr/include/cuda/atomic ]] ||
        skip "the system's Thrust, CUB and libcu++ are not installed"
}

need_viewer() {
    [[ ${HEADLESS:-} != 1 ]] || skip "this build has no viewer"
}

# The compilers that are installed, for `for compiler in $(compilers)`. Reports a missing nvcc.
# This is for a case with a compile or two. For a list of programs, use `add_compiler_cases`.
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

# expect_json FILE FILTER EXPECTED: compares with jq's compact output, with strings unquoted.
expect_json() {
    local actual
    actual=$(jq -cr "$2" "$1") || fail "jq could not apply '$2' to $1"
    expect_equal "$actual" "$3" "$2"
}

# once NAME COMMAND...: makes something in $SHARED for all the cases of this file. The first case
# to ask runs the command, in a subshell, and the others wait for it.
once() (
    set -e
    exec 9>"$SHARED/$1.lock"
    flock 9
    [[ ! -e $SHARED/$1.done ]] || exit 0
    "${@:2}" 9>&-
    touch "$SHARED/$1.done"
)

# add_case NAME COMMAND...: defines a case, as a function test_NAME would.
add_case() {
    local command
    ! declare -F "test_$1" >/dev/null || fail "two cases are called $1"
    printf -v command '%q ' "${@:2}"
    eval "test_$1() { $command; }" || fail "$1 is no name for a case"
}

# with_compiler COMPILER COMMAND...
with_compiler() {
    need "$1"
    # shellcheck disable=SC2034 # the command reads it
    COMPILER=$1
    "${@:2}"
}

# add_compiler_cases KIND NAME COMMAND...: defines NAME_with_clang and NAME_with_nvcc, which run the
# command with $COMPILER set. nvcc is slow, so it gets a sample: in each file, the first case of
# each KIND and every 16th of that kind after it. With TEST_ALL=1 it gets them all.
readonly NVCC_STRIDE=16
declare -A CASES_OF_KIND
add_compiler_cases() {
    local earlier=${CASES_OF_KIND[$1]:-0}
    CASES_OF_KIND[$1]=$((earlier + 1))
    add_case "$2_with_clang" with_compiler clang "${@:3}"
    if [[ -z ${CLANG_ONLY:-} ]] && [[ -n ${TEST_ALL:-} || $((earlier % NVCC_STRIDE)) == 0 ]]; then
        add_case "$2_with_nvcc" with_compiler nvcc "${@:3}"
    fi
}

run_case() {
    mkdir "$CASE/work" && cd "$CASE/work" || exit 1
    STDOUT=$CASE/stdout STDERR=$CASE/stderr
    export XDG_STATE_HOME=$CASE/state
    set -eE
    # Inside $(...), `set -e` is off, and a command that fails ends nothing.
    trap '[[ $- != *e* ]] || echo "${BASH_SOURCE[0]##*/}:$LINENO failed: $BASH_COMMAND" >&2' ERR
    "test_$1"
}

# tests/run.sh calls a file with --list and --case, and sets $CASE and $SHARED.
run_tests() {
    local request=${1:-} status
    case $request in
    --list) compgen -A function test_ | cut -d _ -f 2- ;;
    --case)
        # Not in a condition, where bash would ignore `set -e`.
        (run_case "$2")
        status=$?
        [[ ! -e $CASE/skipped ]] || printf '\nskip %s: %s\n' "$2" "$(<"$CASE/skipped")"
        exit "$status"
        ;;
    *)
        export JOBS=${JOBS:-1} VERBOSE=1
        exec "$ROOT/tests/run.sh" --only "${request#test_}" "$(realpath "$0")"
        ;;
    esac
}
