#!/usr/bin/env bash
# Findings in kernels, with both compilers and in unoptimized builds.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/e2e/mistakes.sh
source "$ROOT/tests/e2e/mistakes.sh"

# A program's kind is the finding that it is marked with.
declare -A FAULT_IN
while IFS=: read -r file _ kind; do
    FAULT_IN[$file]=$kind
done < <(grep -H -m 1 -o '// fault: .*' "$MISTAKES"/*.cu)

for file in "$MISTAKES"/*.cu; do
    name=${file##*/} name=${name%.cu} kind=${FAULT_IN[$file]:-none}
    add_compiler_cases "$kind" "$name" expect_verdicts "$file"
    [[ $name != ok_* && $name != barrier_* ]] ||
        add_compiler_cases "$kind -G" "unoptimized_$name" expect_verdicts "$file" -G
done

run_tests "$@"
