#!/usr/bin/env bash
# The checks that look across calls, on programs with many cases each. A line that ends in
# "// fault: TEXT" or "// warning: TEXT" has an error or a warning that says TEXT. No other has any.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

# expect_marks NAME KINDS OPTION...
expect_marks() {
    local program=$PROGRAMS/runtime/$1.cu line mark text
    run warpreel run --compiler "$COMPILER" --report out.json "${@:3}" "$program"
    expect_equal "$(<"$STDOUT")" ok "the program's verdict"
    sed -nE 's|^([0-9]+):.*// (fault\|warning): |\1 \2 |p' <(grep -n '' "$program") >marks
    expect_json out.json '[.findings[] | [.locations[0].line, .severity]] | sort[] | join(" ")' \
        "$(cut -d' ' -f1,2 marks | sed s/fault/error/)"
    expect_json out.json '[.findings[].kind] | unique | join(" ")' "$2"
    while read -r line mark text; do
        jq -r ".findings[] | select(.locations[0].line == $line) | .. | strings" out.json \
            >"$mark$line.txt"
        expect_in "$mark$line.txt" "$text"
    done <marks
}

for compiler in clang nvcc; do
    for level in -O3 -G; do
        add_case "unwritten_output_is_told_from_spare_room_with_$compiler${level/-/_}" \
            with_compiler "$compiler" expect_marks unwritten \
            'global-race unwritten-output' "$level"
    done
    add_case "early_clock_reads_are_told_from_right_ones_with_$compiler" \
        with_compiler "$compiler" expect_marks timing unsynchronized-timing
    add_case "leaks_memsets_managed_memory_and_symbols_are_judged_with_$compiler" \
        with_compiler "$compiler" expect_marks histories \
        'leak suspicious-memset uninitialized-read wrong-device' --devices 2
done

test_no_checks_turns_them_all_off() {
    for program in unwritten timing histories; do
        run warpreel run --compiler clang --no-checks --devices 2 --report out.json \
            "$PROGRAMS/runtime/$program.cu"
        expect_status 0
        expect_json out.json .findings '[]'
    done
}

run_tests "$@"
