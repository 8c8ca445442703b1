# shellcheck shell=bash
# For tests that run the programs in tests/programs/language.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export LANGUAGE_PROGRAMS=$PROGRAMS/language

# expect_right OPTION_OR_FILE...: the program passes its own checks, and has no error.
expect_right() {
    run warpreel run --report out.json "$@"
    expect_equal "$(<"$STDOUT")" ok "the program's verdict"
    expect_json out.json '[.findings[] | select(.severity == "error")]' '[]'
    expect_status 0
}
