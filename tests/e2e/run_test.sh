#!/usr/bin/env bash
# warpreel run: its options, and every way in which a program can end.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

ENDINGS=$PROGRAMS/runtime/endings.cu

# run_ending HOW [OPTION...]: HOW tells the program in which way to end.
run_ending() {
    run warpreel run --compiler "${compiler:-clang}" -o out.reel --report out.json "${@:2}" \
        "$ENDINGS" -- "$1"
}

line_of() {
    grep -n "// mark: $1\$" "$ENDINGS" | cut -d: -f1
}

# What ran before the end was printed, and is in the reel, which can be drawn.
expect_reel_usable() {
    expect_stdout began
    warpreel report out.reel --json >kept.json || true
    expect_json kept.json '.launches[0].kernel' fill
    [[ ${HEADLESS:-} == 1 ]] && return
    warpreel export out.reel --view lanes -o kept.svg
    expect_in kept.svg '>fill<'
}

# interrupt HOW: sends SIGINT once the program says that it is waiting.
interrupt() {
    "$WARPREEL" run --compiler clang --timeout 60 -o out.reel "$ENDINGS" -- "$1" \
        >"$STDOUT" 2>"$STDERR" &
    local id=$!
    while [[ ! -e waiting ]] && kill -0 "$id"; do sleep 0.05; done
    kill -INT "$id"
    STATUS=0
    wait "$id" || STATUS=$?
}

test_the_program_keeps_its_input_output_and_arguments() {
    run warpreel run --compiler clang "$ENDINGS" -- echo --quiet <<<42
    expect_status 0
    expect_equal "$(<"$STDOUT")" $'began\n./endings --quiet 42'
    expect_stderr fill
}

test_quiet_says_nothing_when_all_is_well() {
    run_ending well --quiet
    expect_status 0
    expect_equal "$(<"$STDERR")" ''
    expect_reel_usable
}

test_a_failing_status_is_reported() {
    run_ending status
    expect_status 1
    expect_stderr 'exited with status 7'
}

test_a_crash_names_its_line_and_keeps_the_reel() {
    for compiler in $(compilers); do
        run_ending null
        expect_status 1
        expect_stderr "endings.cu:$(line_of null): Segmentation fault"
        expect_stderr 'null pointer'
        expect_reel_usable
    done
}

test_an_abort_and_a_stack_overflow_are_told_apart() {
    run_ending abort
    expect_stderr 'Aborted'
    run_ending stack
    expect_status 1
    expect_stderr 'the stack overflowed'
}

test_host_use_of_device_or_freed_memory_is_a_finding() {
    for compiler in $(compilers); do
        for how in device free freed; do
            run_ending "$how"
            expect_status 1
            expect_json out.json '.findings[] | "\(.kind) \(.locations[0].line)"' \
                "invalid-pointer $(line_of "$how")"
        done
    done
}

test_device_output_appears_when_the_host_waits() {
    for compiler in $(compilers); do
        run_ending print
        expect_status 0
        expect_equal "$(paste -sd, "$STDOUT")" 'began,host 1,device 1,host 2,host 3,device 2'
        expect_stderr 'ended without waiting'
    done
}

test_a_failed_assert_is_sticky_until_a_reset() {
    for compiler in $(compilers); do
        run_ending sticky
        expect_equal "$(cut -sd: -f2 "$STDOUT" | paste -sd '')" \
            ' cudaSuccess cudaErrorAssert cudaSuccess cudaErrorAssert cudaSuccess'
        expect_stderr 'number == 1'
    done
}

test_the_timeout_stops_host_code() {
    run_ending sleep --timeout 1
    expect_status 1
    expect_match "$STDERR" "timeout of 1 s in host code at .*endings.cu:$(line_of sleep)"
    expect_reel_usable
    run_ending deaf --timeout 0.5
    expect_status 1
    expect_stderr 'timeout of 0.5 s in host code'
}

test_the_timeout_stops_a_kernel() {
    run_ending grind --timeout 1
    expect_status 1
    expect_stderr 'timeout of 1 s in the kernel grind'
    expect_stderr 'was in the loop at endings.cu'
    expect_json out.json '.findings' '[]'
    expect_reel_usable
}

test_an_interrupt_keeps_the_reel() {
    for how in sleep grind; do
        interrupt "$how"
        expect_status 1
        expect_stderr 'the run was interrupted'
        expect_reel_usable
        rm waiting out.reel
    done
}

test_a_log_and_a_timeout_say_how_far_a_launch_is() {
    cat >long.cu <<'END'
__global__ void spin(int *out) { for (volatile int i = 0; i < 2000; i++) if (i < 0) *out = i; }
int main() { int *out; cudaMalloc(&out, 128); spin<<<1 << 24, 1>>>(out); }
END
    run warpreel run --compiler clang --timeout 6 long.cu
    local progress='[0-9,]+ of 16,777,216 blocks in [0-9]+ s, about [0-9.]+ (min|hours|days) to go'
    expect_match "$STDERR" "^warpreel: at [0-9]+ s, spin: $progress\$"
    expect_match "$STDERR" "timeout of 6 s in the kernel spin \($progress\)"
}

test_a_log_and_a_timeout_count_short_launches() {
    cat >short.cu <<'END'
__global__ void step(int *out) { for (volatile int i = 0; i < 2000; i++) out[threadIdx.x]++; }
int main() {
    int *out; cudaMalloc(&out, 128); cudaMemset(out, 0, 128);
    for (;;) step<<<1, 32>>>(out);
}
END
    run warpreel run --compiler clang --timeout 5 short.cu
    local progress='after [0-9,]+ launches that took [0-9] s'
    expect_match "$STDERR" "^warpreel: at [0-9] s, step: $progress\$"
    expect_match "$STDERR" "timeout of 5 s $progress; the last was step, launched at short.cu:4"
}

test_a_terminal_shows_progress_in_place() {
    need script
    TERM=xterm run script -qec \
        "'$WARPREEL' run --compiler clang --timeout 1.5 '$ENDINGS' -- grind" /dev/null </dev/null
    expect_stdout 'grind: 1 block, running for'
}

test_an_unsupported_call_is_refused_at_its_line() {
    run_ending volume
    expect_status 2
    expect_stderr "endings.cu:$(line_of volume): cudaMalloc3DArray asks for a 3D"
    expect_reel_usable
    run_ending huge
    expect_status 2
    expect_stderr "endings.cu:$(line_of huge): fill is launched with 1073741824 blocks"
}

test_bad_options_are_refused_before_anything_runs() {
    local options message
    while IFS='|' read -r options message; do
        # shellcheck disable=SC2086 # the options are several words
        run warpreel run $options "$ENDINGS"
        expect_status 2
        expect_stderr "$message"
        expect_equal "$(wc -l <"$STDERR") $(wc -c <"$STDOUT")" '1 0' "$options: lines and output"
    done <<'EOF'
--engine tpu|--engine takes
--timeout soon|--timeout takes a number
--timeout 0|--timeout takes a number
--devices 0|from 1 to 8
--devices 9|at most 8
--frobnicate|unknown option
-o nowhere/out.reel|cannot write nowhere/out.reel
-o .|it is a folder
-o mine.cu|named like a source file
-o same --report same|both name same
missing.cu|missing.cu
EOF
    run warpreel run
    expect_status 2
    expect_stderr 'name the CUDA file'
}

run_tests "$@"
