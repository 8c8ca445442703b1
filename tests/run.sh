#!/usr/bin/env bash
# Runs test programs and scripts side by side, one a core, and fails if any of them does.
#
#   tests/run.sh PATH_OR_NAME...     a NAME stands for tests/e2e/NAME_test.sh or its twin in slow/
#
# A test that passes shows only its last line and what it skipped, unless VERBOSE=1.
set -u
cd "$(dirname "$0")/.." || exit 2

run_one() {
    local test=$1 log=$2 started=$SECONDS command=("$1")
    [[ $test == *.sh ]] && command=(bash "$test")
    if timeout --foreground --kill-after=10 "${TEST_TIMEOUT:-900}" "${command[@]}" \
        >"$log" 2>&1 </dev/null; then
        {
            printf 'ok    %-48s %3d s  %s\n' "$test" $((SECONDS - started)) "$(tail -n 1 "$log")"
            if [[ -n ${VERBOSE:-} ]]; then cat "$log"; else grep '^skip ' "$log"; fi |
                sed 's/^/      /'
        } >"$log.shown"
        touch "$log.passed"
    else
        {
            printf 'FAIL  %s (exit status %d)\n' "$test" $?
            sed 's/^/      /' "$log"
        } >"$log.shown"
    fi
    cat "$log.shown"
}

tests=()
(($#)) || set -- tests/e2e/*_test.sh
for name; do
    for path in "$name" "tests/e2e/${name}_test.sh" "tests/slow/${name}_test.sh" ''; do
        [[ -f $path ]] && break
    done
    [[ -n $path ]] || { echo "$0: there is no test called $name" >&2 && exit 2; }
    tests+=("$path")
done

logs=$(mktemp -d) || exit 2
trap 'rm -rf "$logs"' EXIT
export -f run_one
# xargs, unlike `&`, leaves Ctrl-C working in the tests, some of which send it.
for index in "${!tests[@]}"; do
    printf '%s\0%s\0' "${tests[index]}" "$logs/$index"
done | xargs -0 -n 2 -P "${JOBS:-$(nproc)}" bash -c 'run_one "$@"' run_one

failed=()
for index in "${!tests[@]}"; do
    [[ -e $logs/$index.passed ]] || failed+=("${tests[index]}")
done
if ((${#failed[@]})); then
    echo "${#failed[@]} of ${#tests[@]} test files failed: ${failed[*]}"
    exit 1
fi
echo "All ${#tests[@]} test files passed in $SECONDS s."
