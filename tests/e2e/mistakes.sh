# shellcheck shell=bash
# Judges the programs in tests/programs/mistakes by their own marks. A line that ends in
# "// fault: KIND" is one where that finding may be placed; -DFIXED mends the program. One named
# ok_*.cu is correct as it stands.

# expect_clean FILE OPTION...
expect_clean() {
    run warpreel run --timeout 60 --report report.json "$@"
    expect_status 0
    expect_equal "$(<"$STDOUT")" ok "output of ${1##*/}"
    expect_json report.json '[.findings[] | select(.severity == "error")]' '[]'
}

# expect_marked_fault FILE OPTION...: every error is of the marked kind, and one is at a marked line.
expect_marked_fault() {
    local kind lines
    kind=$(sed -n 's|.*// fault: ||p' "$1" | sort -u)
    lines=$(grep -n '// fault: ' "$1" | cut -d: -f1 | paste -sd,)
    run warpreel run --timeout 60 --report report.json "$@"
    expect_status 1
    expect_json report.json '[.findings[] | select(.severity == "error") | .kind]' "[\"$kind\"]"
    expect_json report.json \
        "[.findings[] | select(.severity == \"error\") | .locations[].line] | any(IN($lines))" true
}

# judge_mistakes FOLDER OPTION...
judge_mistakes() {
    local file
    for file in "$1"/*.cu; do
        if [[ ${file##*/} == ok_* ]]; then
            expect_clean "$file" "${@:2}"
        else
            expect_marked_fault "$file" "${@:2}"
            expect_clean "$file" "${@:2}" -DFIXED
        fi
    done
}
