# shellcheck shell=bash
# For tests of the gallery: tracing a demo and reading its counters.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

COMPILER=clang

# trace NAME [SIZE]: the demo must get the right answer with no finding. Leaves report.json.
trace() {
    run warpreel demo "$1" --compiler "$COMPILER" -o demo.reel -- "${@:2}"
    expect_status 0
    expect_stdout 'ok: '
    warpreel report demo.reel --json >report.json
    expect_json report.json '.findings | length' 0
}

# expect_tuned_right COMPILER COUNT...
expect_tuned_right() {
    run warpreel run --compiler "$1" --report report.json "$PROGRAMS/gallery/tuned.c" \
        "$ROOT"/kernels/tuned/library/*.cu -- "${@:2}"
    expect_equal "$(<"$STDOUT")" ok "the program's verdict"
    expect_json report.json .findings '[]'
}

# expect_first FILTER EXPECTED: about the first launch.
expect_first() {
    expect_json report.json ".launches[0] | $1" "$2"
}

# These two give filters for a launch: the steps whose phase matches a pattern, and their rounds.
phase() {
    echo ".steps | map(select(.phase | test(\"$1\")))"
}

rounds() {
    echo "$(phase "$1") | map(.rounds) | add"
}
