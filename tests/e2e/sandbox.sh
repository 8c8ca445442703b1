# shellcheck shell=bash
# What the tests of the sandbox share. tests/tools/confined.c lists its options and exit statuses.
TOOLS=$(dirname "$WARPREEL")/tests/tools
export REJECTED=10 IMPOSSIBLE=11 CRASHED=12 WEAK=13
export NO_LANDLOCK=landlock_create_ruleset
PREFIX=() # words that go before the command

confined() {
    "${PREFIX[@]}" "$TOOLS/confined" "$@"
}

# without CALL,CALL: from here on, the kernel seems to lack these system calls.
without() {
    PREFIX+=("$TOOLS/without" "$1")
}

# Sets $OPEN to a folder that all may read, with a secret in it: only the sandbox protects that.
make_secret() {
    OPEN=$(mktemp -d /tmp/warpreel-test-XXXXXX)
    trap 'rm -rf "$OPEN"' EXIT
    echo 'int the_answer = 42;' >"$OPEN/secret.h"
    chmod 1777 "$OPEN"
    chmod 644 "$OPEN/secret.h"
}

need_whole_isolation() {
    run confined --weakness
    [[ $STATUS == 0 ]] || skip "$(<"$STDOUT")"
}

# expect_nothing_in_reach [OPTION...]. The limit on threads is per user, so it is tried only as
# root, where the sandbox picks a user of its own.
expect_nothing_in_reach() {
    local threads=() attempts=16
    [[ $EUID != 0 ]] || threads=(threads) attempts=17
    cp "$PROGRAMS/sandbox/reach.cu" "$OPEN"
    chmod 644 "$OPEN/reach.cu"
    # The process that it tries to reach is the grader itself.
    # shellcheck disable=SC2016
    local command=("${PREFIX[@]}" sh -c 'exec "$@" $$ $THREADS' sh "$TOOLS/confined" "$@")
    local words=("$OPEN/reach.cu" "$OPEN/secret.h" "$OPEN/made")
    export SECRET=1 THREADS=${threads[*]}
    run "${command[@]}" "${words[@]}" 9<"$OPEN/secret.h"
    expect_status 0
    expect_stdout 'computed 31, with threads: 1'
    expect_equal "$(grep -c '^cannot ' "$STDOUT")" "$attempts" 'attempts that failed'
    expect_no_file "$OPEN/made"
    run "${command[@]}" --free "${words[@]}" 9<"$OPEN/secret.h"
    expect_equal "$(grep -c '^can ' "$STDOUT")" "$attempts" 'attempts that succeed unconfined'
    rm "$OPEN/made"
}

# expect_unreadable_by include|incbin [OPTION...]
expect_unreadable_by() {
    local file=$OPEN/$1.cu
    if [[ $1 == include ]]; then
        printf '#include "%s"\nint main() { return the_answer; }\n' "$OPEN/secret.h" >"$file"
    else
        cat >"$file" <<EOF
#ifndef __CUDA_ARCH__
asm(".data\nstolen: .incbin \"$OPEN/secret.h\"\n.text");
#endif
extern "C" char stolen[];
int main() { return (stolen[17] - '0') * 10 + stolen[18] - '0'; }
EOF
    fi
    chmod 644 "$file"
    run confined "${@:2}" "$file"
    expect_status "$REJECTED"
    expect_stderr secret.h
    expect_not_in "$STDERR" '= 42'
    run confined --free "${@:2}" "$file"
    expect_status 42
}
