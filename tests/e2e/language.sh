# shellcheck shell=bash
# What every compiler must do with the programs in tests/programs/language.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

LANGUAGE=$PROGRAMS/language

# expect_right OPTION_OR_FILE...: the program passes its own checks, and has no error.
expect_right() {
    run warpreel run --report out.json "$@"
    expect_equal "$(<"$STDOUT")" ok "the program's verdict"
    expect_json out.json '[.findings[] | select(.severity == "error")]' '[]'
    expect_status 0
}

# expect_language OPTION...
expect_language() {
    local name
    for name in features groups halves intrinsics maths; do
        expect_right "$@" "$LANGUAGE/$name.cu"
    done
    expect_right "$@" "$LANGUAGE"/several/*.{cu,cpp,c}
}

# Each of these mistakes and costs is one that clang's optimizer would erase if left alone.
expect_clang_keeps_the_lessons() {
    local kernel filter expected
    while IFS='|' read -r kernel filter expected; do
        run warpreel run --compiler clang --timeout 20 --report out.json "$LANGUAGE/lessons.cu" \
            -- "$kernel"
        expect_json out.json "$filter" "$expected"
    done <<'EOF'
barriers_at_the_end|.findings[].kind|barrier-divergence
barriers_at_the_start|.findings[].kind|barrier-divergence
barriers_alone|.findings[].kind|barrier-divergence
endless_loop|.findings[].kind|hang
wait_without_volatile|.findings[].kind|hang
small_branch|.launches[0].divergent_branches|1
stores_in_branches|.launches[0].global_store.requests|2
never_written|.findings[].kind|uninitialized-read
never_read|.launches[0].shared_store.requests|1
flag_set_once|.launches[0].shared_load.requests|1
past_the_end|.findings[0].kind|out-of-bounds
two_cells|.launches[0].shared_load.requests > 0|true
private_flag_set_once|.launches[0].global_store.requests|2
null_pointer|.findings[].kind|invalid-pointer
EOF
}
