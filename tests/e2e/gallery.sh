# shellcheck shell=bash
# For tests of the gallery: tracing a demo and reading its counters.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

COMPILER=clang

# trace NAME [SIZE]: the demo must get the right answer with no finding, but for the mistake that
# timing-events makes on purpose. Leaves report.json.
trace() {
    run warpreel_from_root demo "$1" --compiler "$COMPILER" -o "$PWD/demo.reel" -- "${@:2}"
    expect_status 0
    expect_stdout 'ok: '
    warpreel report demo.reel --json >report.json
    local expected='[]'
    [[ $1 != timing-events ]] || expected='["unsynchronized-timing"]'
    expect_json report.json '[.findings[].kind]' "$expected"
}

# expect_tuned_right SIZE...: the tuned library agrees with serial code.
expect_tuned_right() {
    run warpreel_from_root run --compiler "$COMPILER" --report "$PWD/report.json" \
        "$PROGRAMS/gallery/tuned.c" "$ROOT"/kernels/tuned/library/*.cu -- "$@"
    expect_equal "$(<"$STDOUT")" ok "the program's verdict"
    expect_json report.json .findings '[]'
}

# expect_first FILTER EXPECTED: applies the jq filter to the first launch in report.json.
expect_first() {
    expect_json report.json ".launches[0] | $1" "$2"
}

# These two print jq filters for a launch: the steps whose phase matches a pattern, and the total
# of their rounds.
phase() {
    echo ".steps | map(select(.phase | test(\"$1\")))"
}

rounds() {
    echo "$(phase "$1") | map(.rounds) | add"
}
