# shellcheck shell=bash
# What the benchmarks of the CPU engine share. docs/speed.md explains the figures.
set -euo pipefail
export LC_ALL=C
# shellcheck disable=SC2034 # the benchmarks use it
warpreel=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
compiler=clang
missed=0
grep -m1 'model name' /proc/cpuinfo | sed 's/.*: //' || true

# calculate EXPRESSION [DECIMALS]
calculate() {
    awk "BEGIN { printf \"%.${2:-3}f\", $1 }"
}

# measure BUILD KERNEL SIZE [OPTION...]: the whole command's CPU seconds, its wall seconds, and its
# peak and its reel in megabytes. The reel is left in $scratch/reel.
measure() {
    env time -f '%U %S %e %M' -o "$scratch/usage" "$1" run --quiet --compiler "$compiler" -O2 \
        -o "$scratch/reel" "${@:4}" workloads.cu -- "$2" "$3"
    awk -v reel="$(wc -c <"$scratch/reel")" '{ print $1 + $2, $3, $4 / 1024, reel / 1048576 }' \
        "$scratch/usage"
}

# median COLUMN FILE
median() {
    cut -d' ' -f"$1" "$2" | sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

# goal WHAT VALUE OPERATOR BOUND
goal() {
    local verdict=met
    [[ $(calculate "($2 $3 $4)" 0) == 1 ]] || verdict=MISSED missed=1
    printf '  %-66s %7s   goal %2s %-5s %s\n' "$1" "$2" "$3" "$4" "$verdict"
}

finish() {
    exit "$missed"
}
