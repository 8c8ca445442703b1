# shellcheck shell=bash
# What the tests of the labs share. tests/labs/FOLDER holds more submissions to each lab: a
# right_*.cu earns full marks, and a wrong_*.cu says in its opening comment what it must lose:
#
#   // loses: Coalesced     a line for each criterion; or "all", for some of every one
#   // cause: inefficient

# grade_json LAB FILE [OPTION...]: leaves the result in $STDOUT.
grade_json() {
    run warpreel grade "$@" --format json
    expect_status 0
}

lost_criteria() {
    jq -r '[.criteria[] | select(.score < .max_score) | .name] as $lost |
           if ($lost | length) == (.criteria | length) then "all" else $lost[] end' "$STDOUT"
}

expect_full_marks() {
    grade_json "$@"
    expect_equal "$(lost_criteria)" '' "what $2 loses"
}

expect_stated_losses() {
    grade_json "$@"
    expect_equal "$(lost_criteria)" "$(sed -n 's|^// loses: ||p' "$2")" "what $2 loses"
    expect_json "$STDOUT" "any(.criteria[]; .cause == \"$(sed -n 's|^// cause: ||p' "$2")\")" true
}

# expect_lab_tells_apart FOLDER COMPILER
expect_lab_tells_apart() {
    local lab=$ROOT/labs/$1 file
    for file in "$ROOT/solutions/$1.cu" "$ROOT/tests/labs/$1"/right_*.cu; do
        expect_full_marks "$lab" "$file" --compiler "$2"
    done
    grade_json "$lab" "$lab/starter.cu" --compiler "$2"
    expect_json "$STDOUT" '.score < .max_score and .cause != "compile-error"' true
    for file in "$ROOT/tests/labs/$1"/wrong_*.cu; do
        expect_stated_losses "$lab" "$file" --compiler "$2"
    done
}

# Defines a test for each lab.
define_lab_tests() {
    local folder
    for folder in "$ROOT"/labs/*/; do
        folder=$(basename "$folder")
        eval "test_${folder//-/_}() { need $1; expect_lab_tells_apart $folder $1; }"
    done
}
