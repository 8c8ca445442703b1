#!/usr/bin/env bash
# The command line as a whole: help, version and usage mistakes.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

test_version_names_the_release() {
    run warpreel --version
    expect_status 0
    expect_match "$STDOUT" '^warpreel [0-9]+\.[0-9]+\.[0-9]+$'
}

test_no_command_shows_usage_and_fails() {
    run warpreel
    expect_status 2
    expect_stderr 'usage: warpreel COMMAND'
}

test_an_unknown_command_is_named() {
    run warpreel rn
    expect_status 2
    expect_stderr "unknown command 'rn'"
}

test_a_bare_file_suggests_its_command() {
    run warpreel scan.cu
    expect_status 2
    expect_stderr 'warpreel run scan.cu'
}

test_every_command_has_help_with_an_example() {
    need_viewer
    local command commands
    mapfile -t commands < <(warpreel --help | sed -n 's/^  \([a-z-]*\)  .*/\1/p')
    expect_equal "${#commands[@]}" 18 commands
    for command in "${commands[@]}"; do
        run warpreel "$command" --help
        expect_status 0
        expect_match <(sed -n '/^example/,$p' "$STDOUT") "^  warpreel $command"
        expect_in "$ROOT/docs/commands.md" "\`$command\`"
    done
}

test_jobs_must_be_a_count() {
    local command
    for command in run exec; do
        run warpreel "$command" --jobs 0 scan.cu
        expect_status 2
        expect_stderr '--jobs takes at least 1, not 0'
        run warpreel "$command" --jobs all scan.cu
        expect_stderr "--jobs takes a whole number, not 'all'"
        run warpreel "$command" --jobs=1025 scan.cu
        expect_stderr '--jobs takes at most 1024'
    done
}

test_exec_passes_jobs_on_to_the_programs_that_it_starts() {
    WARPREEL_OPTIONS=--no-checks run warpreel exec --compiler clang --jobs 3 printenv WARPREEL_OPTIONS
    expect_equal "$(<"$STDOUT")" '--no-checks --jobs=3'
}

# completions WORD...: what bash would offer for the last word.
completions() {
    COMP_WORDS=("$WARPREEL" "$@") COMP_CWORD=$#
    _warpreel "$WARPREEL" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_completion_offers_commands_options_choices_labs_and_demos() {
    # shellcheck source=scripts/completion.bash
    source "$ROOT/scripts/completion.bash"
    expect_equal "$(completions d)" 'demo diff doctor'
    expect_equal "$(completions run --j)" --jobs
    expect_equal "$(completions class --gra)" --gradebook
    expect_equal "$(completions grade map --format j)" 'json junit'
    expect_equal "$(completions run --gpu '')" 'h100 rtx4060-laptop small t4'
    expect_equal "$(completions grade dev)" device-scan
    expect_equal "$(completions quiz fold)" 'fold fold-cell fold-lanes fold-warps'
    expect_equal "$(completions demo blel)" 'blelloch blelloch-padded'
}

run_tests "$@"
