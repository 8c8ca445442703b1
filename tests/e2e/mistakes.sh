# shellcheck shell=bash
# Checks the programs in tests/programs/mistakes against their own comments. A line that ends in
# "// fault: KIND" is one where that error may be reported, or with "// warning: KIND" that warning.
# -DFIXED fixes the program, and one named ok_*.cu is correct as it is. These lines are optional:
#
#   // options: --devices 2     for `warpreel run`
#   // says: TEXT               the finding's message, advice or a label has this text
#   // allows: KIND...          warnings that the correct program may have
export MISTAKES=$PROGRAMS/mistakes

# marks FILE WORD: the text after each "// WORD: ".
marks() {
    sed -n "s|.*// $2: ||p" "$1"
}

# run_checked FILE OPTION...: leaves report.json.
run_checked() {
    local options
    read -ra options <<<"$(marks "$1" options)"
    run warpreel_from_root run --compiler "${COMPILER:-clang}" --timeout 60 \
        --report "$PWD/report.json" "${options[@]}" "$@"
}

# expect_clean FILE OPTION...
expect_clean() {
    run_checked "$@"
    expect_status 0
    expect_equal "$(<"$STDOUT")" ok "output of ${1##*/}"
    expect_json report.json "[.findings[].kind] - (\"$(marks "$1" allows)\" | split(\" \"))" '[]'
    expect_json report.json '[.findings[] | select(.severity == "error")]' '[]'
}

# expect_marked_fault FILE OPTION...: there is one finding of the marked severity, of the marked
# kind, at a marked line. A program that is marked with a warning has no error.
expect_marked_fault() {
    local mark=fault severity=error found lines text
    grep -q '// fault: ' "$1" || mark=warning severity=warning
    found="[.findings[] | select(.severity | IN(\"error\", \"$severity\"))]"
    lines=$(grep -n "// $mark: " "$1" | cut -d: -f1 | paste -sd,)
    run_checked "$@"
    [[ $severity == warning ]] || expect_status 1
    expect_json report.json "$found | map([.kind, .severity])" \
        "[[\"$(marks "$1" $mark | sort -u)\",\"$severity\"]]"
    expect_json report.json "$found | any(.[].locations[].line; IN($lines))" true
    jq -r "$found | .. | strings" report.json >wording.txt
    while read -r text; do
        expect_in wording.txt "$text"
    done < <(marks "$1" says)
}

# expect_verdicts FILE OPTION...: a mistake is found, and the correct program has no finding.
expect_verdicts() {
    if [[ ${1##*/} == ok_* ]]; then
        expect_clean "$@"
    else
        expect_marked_fault "$@"
        expect_clean "$@" -DFIXED
    fi
}
