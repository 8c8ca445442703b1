# shellcheck shell=bash
# Judges the programs in tests/programs/mistakes by their own marks. A line that ends in
# "// fault: KIND" is one where that finding may be placed; -DFIXED mends the program. One named
# ok_*.cu is correct as it stands.
export MISTAKES=$PROGRAMS/mistakes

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

# judge_mistakes OPTION... -- FILE...
judge_mistakes() {
    local file options=()
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    for file in "${@:2}"; do
        if [[ ${file##*/} == ok_* ]]; then
            expect_clean "$file" "${options[@]}"
        else
            expect_marked_fault "$file" "${options[@]}"
            expect_clean "$file" "${options[@]}" -DFIXED
        fi
    done
}
