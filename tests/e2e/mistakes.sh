# shellcheck shell=bash
# Checks the programs in tests/programs/mistakes against their own comments. A line that ends in
# "// fault: KIND" is one where that finding may be reported, and -DFIXED fixes the program. A
# program named ok_*.cu is correct as it is.
export MISTAKES=$PROGRAMS/mistakes

# run_checked FILE OPTION...: leaves report.json.
run_checked() {
    run warpreel_from_root run --compiler "${COMPILER:-clang}" --timeout 60 \
        --report "$PWD/report.json" "$@"
}

# expect_clean FILE OPTION...
expect_clean() {
    run_checked "$@"
    expect_status 0
    expect_equal "$(<"$STDOUT")" ok "output of ${1##*/}"
    expect_json report.json '[.findings[] | select(.severity == "error")]' '[]'
}

# expect_marked_fault FILE OPTION...: there is one error, of the marked kind, at a marked line.
expect_marked_fault() {
    local kind lines
    kind=$(sed -n 's|.*// fault: ||p' "$1" | sort -u)
    lines=$(grep -n '// fault: ' "$1" | cut -d: -f1 | paste -sd,)
    run_checked "$@"
    expect_status 1
    expect_json report.json '[.findings[] | select(.severity == "error") | .kind]' "[\"$kind\"]"
    expect_json report.json \
        "[.findings[] | select(.severity == \"error\") | .locations[].line] | any(IN($lines))" true
}

# expect_verdicts FILE OPTION...: a mistake is found, and the correct program has no error.
expect_verdicts() {
    if [[ ${1##*/} == ok_* ]]; then
        expect_clean "$@"
    else
        expect_marked_fault "$@"
        expect_clean "$@" -DFIXED
    fi
}
