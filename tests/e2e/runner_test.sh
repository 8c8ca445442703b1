#!/usr/bin/env bash
# tests/run.sh and lib.sh themselves, on small test files that are written here.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# Writes sample_test.sh, with standard input for its cases. They find this folder in $OUTSIDE.
write_sample() {
    export OUTSIDE=$PWD JOBS=2
    unset CLANG_ONLY TEST_ALL VERBOSE
    printf 'source %q\n%s\nrun_tests "$@"\n' "$ROOT/tests/e2e/lib.sh" "$(cat)" >sample_test.sh
}

# expect_run STATUS LAST_LINE
expect_run() {
    run "$ROOT/tests/run.sh" "$PWD/sample_test.sh"
    expect_status "$1"
    expect_equal "$(tail -n 1 "$STDOUT")" "$2" 'the last line'
}

test_passes_and_skips_are_counted_and_a_skip_has_its_reason() {
    write_sample <<'EOF'
test_first() { expect_equal "$(ls)" ''; touch left; }
test_second() { test_first; }
test_third() { test_first; }
test_lacking() { need no-such-program; fail unreachable; }
EOF
    expect_run 0 '3 passed, 0 failed, 1 skipped'
    expect_stdout 'lacking: no-such-program is not installed'
    expect_match "$STDOUT" '^ +[0-9]+\.[0-9]  .*sample_test.sh second$'
}

test_every_way_of_failing_fails_the_run() {
    write_sample <<'EOF'
test_passes() { true; }
test_expectation() { expect_equal 1 2 sum; true; }
test_command() { false; true; }
test_crash() { kill -SEGV $$; }
test_status_of_a_skip() { exit 77; }
test_fixture() { once broken false; true; }
EOF
    expect_run 1 '1 passed, 5 failed, 0 skipped'
    expect_stdout "sum: expected '2', got '1'"
    expect_stdout 'crash: ended by SIGSEGV'
}

test_a_case_that_hangs_is_ended_with_all_that_it_started() {
    write_sample <<'EOF'
test_hangs() { flock "$OUTSIDE/held" sleep 600; }
EOF
    TEST_TIMEOUT=5 expect_run 1 '0 passed, 1 failed, 0 skipped'
    expect_stdout 'hangs: timed out after 5 s'
    expect_exists held
    flock --timeout 60 held true
}

test_a_worker_that_is_killed_fails_the_run() {
    write_sample <<'EOF'
test_kills_its_worker() { kill -KILL "$(cut -d ' ' -f 4 "/proc/$PPID/stat")"; }
EOF
    expect_run 1 '0 passed, 1 failed, 0 skipped'
    expect_stdout 'it has no result'
}

test_a_file_that_is_broken_or_has_no_cases_fails_the_run() {
    local text
    for text in '' 'test_a() { true; }; if' 'add_case a true; add_case a false'; do
        write_sample <<<"$text"
        expect_run 1 '0 passed, 1 failed, 0 skipped'
    done
}

test_a_word_picks_cases_and_must_pick_one() {
    write_sample <<<'test_good() { true; }; test_bad() { false; }'
    run bash sample_test.sh goo
    expect_status 0
    expect_stdout '1 passed, 0 failed'
    run bash sample_test.sh
    expect_status 1
    run bash sample_test.sh neither
    expect_status 1
}

# Neither case can end unless the other runs at the same time.
test_cases_of_one_file_run_side_by_side_and_make_a_fixture_once() {
    write_sample <<'EOF'
make_fixture() { sleep 0.3; echo made >>"$SHARED/fixture"; }
meet() {
    touch "$SHARED/$1"
    until [[ -e $SHARED/$2 ]]; do sleep 0.05; done
    once fixture make_fixture
    expect_equal "$(<"$SHARED/fixture")" made
}
add_case left meet left right
add_case right meet right left
EOF
    TEST_TIMEOUT=60 expect_run 0 '2 passed, 0 failed, 0 skipped'
}

test_nvcc_gets_the_first_of_each_kind_and_every_16th_unless_all_are_asked_for() {
    write_sample <<'EOF'
for name in a{0..17} b{0..1}; do add_compiler_cases "${name:0:1}" "$name" true; done
EOF
    expect_equal "$(bash sample_test.sh --list | grep -c _with_clang)" 20
    expect_equal "$(bash sample_test.sh --list | sed -n 's/_with_nvcc//p' | xargs)" 'a0 a16 b0'
    expect_equal "$(TEST_ALL=1 bash sample_test.sh --list | grep -c _with_nvcc)" 20
}

run_tests "$@"
