# shellcheck shell=bash
# What must hold of the code that a compiler makes. Each check reads $COMPILER.
# shellcheck source=tests/e2e/language.sh
source "$(dirname "${BASH_SOURCE[0]}")/language.sh"

# expect_expressions_right SEED COUNT OPTION...: the host and the device compute the same values.
expect_expressions_right() {
    once generator cc -o "$SHARED/expressions" "$ROOT/tests/e2e/expressions.c"
    "$SHARED/expressions" "$1" "$2" >expressions.cu
    expect_right --compiler "$COMPILER" -w -fmad=false "${@:3}" expressions.cu
}

expect_vectors_whole() {
    run warpreel run --compiler "$COMPILER" --report out.json \
        "$LANGUAGE_PROGRAMS/vector_accesses.cu"
    expect_status 0
    expect_json out.json '.launches | length' 24
    # shellcheck disable=SC2016 # the variable is jq's
    expect_json out.json '[.launches[]
        | (if .kernel | startswith("shared") then 1 else 0 end) as $shared
        | select([.global_load, .global_store, .shared_load, .shared_store | .requests]
            != [1, 1, $shared, $shared]).kernel]' '[]'
}

expect_tiles_in_registers() {
    run warpreel run --compiler "$COMPILER" --report out.json "$LANGUAGE_PROGRAMS/register_tiles.cu"
    expect_status 0
    expect_json out.json '[.launches[].local_requests]' '[0]'
}

expect_rows_whole() {
    run warpreel run --compiler "$COMPILER" "$LANGUAGE_PROGRAMS/rows.cu"
    expect_equal "$(uniq -c "$STDOUT" | xargs)" '8 [ 0 1 2 3 ]' 'the rows'
}

expect_moved_accesses_keep_their_lines() {
    local program=$LANGUAGE_PROGRAMS/moved_accesses.cu
    run warpreel run --compiler "$COMPILER" --report out.json "$program"
    expect_json out.json '[.findings[].launch]' '[0,1,2,3,4,5,6,7]'
    jq -r '.launches as $launches | .findings[]
        | [$launches[.launch].kernel, .locations[].line] | join(" ")' out.json >blamed
    while read -r kernel one other; do
        sed -n "${one}p; ${other}p" "$program" >lines
        expect_match lines "// $kernel\$"
    done <blamed
}
