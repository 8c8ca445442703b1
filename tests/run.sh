#!/usr/bin/env bash
# Runs the cases of test scripts and test programs from one queue, and fails if any case does.
#
#   tests/run.sh [--only WORD] PATH_OR_NAME...
#
# A NAME stands for tests/e2e/NAME_test.sh or tests/slow/NAME_test.sh. The environment may set:
#   JOBS           how many cases run at once; by default, one for each core
#   TEST_TIMEOUT   the seconds that one case may take; by default 900
#   VERBOSE=1      names each case that passes, too
#
# A test file prints the names of its cases when given `--list`, and runs one when given
# `--case NAME`. Exit status 0 is a pass. Status 77 with a line "skip NAME: REASON" is a skip.
# Anything else is a failure. A case gets two folders: $CASE is empty and its own, and $SHARED
# lasts for all the cases of its file.
set -u
cd "$(dirname "$0")/.." || exit 2

readonly LONGEST_CASES=tests/longest.txt SLOWEST_SHOWN=15
export TEST_TIMEOUT=${TEST_TIMEOUT:-900}

# The queue, as parallel arrays. A case is known by its index.
case_files=() case_names=()
declare -A cases_left cpu_of_file failed_in_file
declare -A totals=([passed]=0 [failed]=0 [skipped]=0)
failures=()

# exec_test FILE ARGUMENT...: `timeout` also puts the test in a process group of its own. Some tests
# send SIGINT, which a background job would ignore without `env`.
exec_test() {
    [[ $1 != *.sh ]] || set -- bash "$@"
    [[ $1 == bash || $1 == /* ]] || set -- "./$1" "${@:2}"
    exec env --default-signal=INT,QUIT timeout --kill-after=10 "$TEST_TIMEOUT" "$@" </dev/null
}

# run_case INDEX FILE NAME: runs in a worker. Prints the index, the exit status, and the user and
# system CPU time. All the cases of one worker get the same path for $CASE: the working folder is
# part of the compile cache's key, so they can then share what they compile.
run_case() {
    local TIMEFORMAT='%2U %2S' group status
    export CASE=$RUN_FOLDER/worker-$WORKER SHARED=$RUN_FOLDER/shared/${2//\//-}
    mkdir "$CASE" && mkdir -p "$SHARED" || exit 255
    trap 'kill -TERM -- "-$group" 2>/dev/null; exit 255' INT TERM HUP
    {
        time {
            exec_test "$2" --case "$3" >"$RUN_FOLDER/$1.log" 2>&1 &
            group=$!
            wait "$group" 2>/dev/null
            status=$?
        }
    } 2>"$RUN_FOLDER/$1.time"
    kill -KILL -- "-$group" 2>/dev/null
    rm -rf "$CASE" 2>/dev/null || { chmod -R u+rwx "$CASE" && rm -rf "$CASE"; }
    echo "$1 $status $(tail -n 1 "$RUN_FOLDER/$1.time")"
}

find_test() {
    local path
    for path in "$1" "tests/e2e/$1_test.sh" "tests/slow/$1_test.sh"; do
        [[ ! -f $path ]] || { echo "${path#"$PWD/"}" && return; }
    done
    echo "$0: there is no test called $1" >&2
    return 1
}

# record_failure WHAT REASON LOG
record_failure() {
    echo "FAIL  $1: $2"
    sed 's/^/      /' "$3"
    failures+=("$1")
    ((++totals[failed]))
}

# queue_cases FILE WORD
queue_cases() {
    local names name log=$RUN_FOLDER/list.log
    if ! names=$(exec_test "$1" --list 2>"$log") || [[ -z $names ]]; then
        echo "$names" >>"$log"
        record_failure "$1" 'it lists no cases' "$log"
        return
    fi
    while read -r name; do
        [[ $name == *"$2"* ]] || continue
        case_files+=("$1") case_names+=("$name")
        cases_left[$1]=$((${cases_left[$1]:-0} + 1))
    done <<<"$names"
}

# Prints the arguments of run_case for each case. The longest go first, so that no core is left
# alone with a long case at the end.
print_queue() {
    local -A seconds_of
    local seconds file name index
    while read -r seconds file name; do
        [[ $seconds != [0-9]* ]] || seconds_of["$file $name"]=$seconds
    done <"$LONGEST_CASES"
    for index in "${!case_names[@]}"; do
        echo "${seconds_of["${case_files[index]} ${case_names[index]}"]:-0} $index"
    done | LC_ALL=C sort -s -k 1,1nr | while read -r _ index; do
        printf '%s\0' "$index" "${case_files[index]}" "${case_names[index]}"
    done
}

describe_status() {
    if (($1 == 124)); then
        echo "timed out after $TEST_TIMEOUT s"
    elif (($1 > 128 && $1 <= 192)); then
        echo "ended by SIG$(kill -l "$1")"
    else
        echo "exit status $1"
    fi
}

# record_result INDEX STATUS USER_SECONDS SYSTEM_SECONDS
record_result() {
    local file=${case_files[$1]} name=${case_names[$1]} log=$RUN_FOLDER/$1.log skip
    local hundredths=$((10#${3//[.,]/} + 10#${4//[.,]/}))
    unset "case_names[$1]"
    printf '%4d.%d  %s %s\n' $((hundredths / 100)) $((hundredths / 10 % 10)) "$file" "$name" \
        >>"$RUN_FOLDER/times"
    # A case that passes may still say that it left a part out.
    skip=$(grep -a -m 1 "^skip $name: " "$log")
    if (($2 == 0)); then
        ((++totals[passed]))
        [[ -z ${VERBOSE:-} ]] || echo "pass  $file $name"
    elif [[ $2 == 77 && -n $skip ]]; then
        ((++totals[skipped]))
    else
        record_failure "$file $name" "$(describe_status "$2")" "$log"
        failed_in_file[$file]=FAIL
    fi
    [[ -z $skip ]] || echo "skip  $file ${skip#skip }"
    cpu_of_file[$file]=$((${cpu_of_file[$file]:-0} + hundredths))
    cases_left[$file]=$((${cases_left[$file]} - 1))
    ((${cases_left[$file]} > 0)) || printf '%-5s %-52s %4d s of CPU\n' \
        "${failed_in_file[$file]:-ok}" "$file" $(((${cpu_of_file[$file]} + 50) / 100))
}

run_queue() {
    local result index
    export -f exec_test run_case
    while read -r -a result; do
        record_result "${result[@]}"
    done < <(print_queue | xargs -0 -r -n 3 -P "${JOBS:-$(nproc)}" --process-slot-var=WORKER \
        bash -c 'run_case "$@"' run_case)
    # record_result has removed each case that ended.
    for index in "${!case_names[@]}"; do
        record_failure "${case_files[index]} ${case_names[index]}" 'it has no result' /dev/null
    done
}

print_summary() {
    if [[ -e $RUN_FOLDER/times ]]; then
        echo "This took $SECONDS s. The slowest cases, in CPU seconds:"
        LC_ALL=C sort -k 1,1nr "$RUN_FOLDER/times" | head -n "$SLOWEST_SHOWN"
    fi
    ((${#failures[@]} == 0)) || printf 'failed: %s\n' "${failures[@]}"
    echo "${totals[passed]} passed, ${totals[failed]} failed, ${totals[skipped]} skipped"
}

word=
if [[ ${1:-} == --only ]]; then
    word=${2:-}
    shift 2 || exit 2
fi
(($#)) || set -- tests/e2e/*_test.sh

RUN_FOLDER=$(mktemp -d) || exit 2
export RUN_FOLDER
trap 'rm -rf "$RUN_FOLDER"' EXIT
for test; do
    path=$(find_test "$test") || exit 2
    queue_cases "$path" "$word"
done
((${#case_names[@]} + totals[failed] > 0)) || echo "No case has '$word' in its name."
run_queue
print_summary
((totals[failed] == 0 && totals[passed] + totals[skipped] > 0))
