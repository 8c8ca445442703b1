# shellcheck shell=bash
# Runs the random kernels of tests/programs/jobs with several jobs, and compares that with one.
# SEEDS=N tries N sets of kernels, from FIRST_SEED on.

# trace NAME KERNEL_SEED SEED ENDING OPTION...: leaves in NAME/ all that must be the same.
trace() {
    mkdir now
    run warpreel_from_root run --compiler clang -std=c++17 "-DKERNEL_SEED=$2" --timeout 120 \
        "$PROGRAMS/jobs/random.cu" -o "$PWD/now/run.reel" --report "$PWD/now/report.json" \
        "${@:5}" -- "$3" "$4"
    [[ $STATUS == [01] ]] || fail "the run failed: $(tail -n 80 "$STDERR")"
    echo "$STATUS" | cat - "$STDOUT" >now/output
    # Reports of progress depend on the time.
    grep -vE '^(stress: |warpreel: (at [0-9]|.*: it runs only that many blocks))' \
        "$STDERR" >now/messages
    mv now "$1"
}

# The next three take the arguments of `trace` that follow its NAME.
trace_with_one_job() {
    trace one "$@" --jobs 1
    (($(grep -c cudaSuccess one/output) >= 8)) || fail 'a launch failed before the last'
}

expect_same_as_one_job() {
    rm -rf many
    trace many "$@" --jobs $((2 + $2 % 3 * 3))
    diff -r one many >differences || fail "one job differs: $(head -c 3000 differences)"
}

expect_same_under_stress() {
    WARPREEL_STRESS_JOBS=1 expect_same_as_one_job "$@"
    expect_match "$STDERR" '^stress: [1-9][0-9]* blocks ran ahead'
}

# add_seeded_cases COMMAND: reads rows of NAME ENDING OPTION..., and makes a case of each for each
# set of kernels. Three rows in a row launch every kernel of a set.
add_seeded_cases() {
    local rows row words kernels seed first=${FIRST_SEED:-0}
    mapfile -t rows
    for ((kernels = first; kernels < first + ${SEEDS:-1}; kernels++)); do
        seed=$((kernels * 100))
        for row in "${rows[@]}"; do
            read -ra words <<<"$row"
            add_case "kernels_${kernels}_${words[0]}" "$1" "$kernels" $((seed++)) "${words[@]:1}"
        done
    done
}
