#!/usr/bin/env bash
# Compares the estimate and counts of sampled launches with those of whole ones, in a table.
# usage: sample.sh WARPREEL [GPU [BLOCKS]]
set -euo pipefail

warpreel=$1 gpu=${2:-h100} blocks=${3:-128}
program=$(dirname "$0")/../programs/sampling/kernels.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# trace REPORT OPTION...: checks change no count, and take time.
trace() {
    "$warpreel" run --quiet --no-checks --compiler clang --gpu "$gpu" "$program" \
        --report "$work/$1.json" "${@:2}" 2>"$work/errors" || cat "$work/errors" >&2
}

echo "| Kernel | Blocks | Whole estimate | Limited by | Error: time | Instructions | DRAM bytes |"
echo "|---|---|---|---|---|---|---|"
while read -r kernel size; do
    trace whole -- "$kernel" "$size"
    trace sampled --sample "$blocks" -- "$kernel" "$size"
    jq -rs --arg kernel "$kernel" '
        def off(f): map(f) | (.[1] / .[0] * 100 | round) - 100 |
            if . > 0 then "+\(.)%" else "\(.)%" end;
        def dram: .estimate | .dram_read_bytes + .dram_write_bytes;
        map(.launches[0]) | [
            "`\($kernel)`", (.[0].grid | map(select(. > 1)) | join(" × ")),
            "\(.[0].estimate.ns / 100 | round / 10) µs",
            (map(.estimate.limited_by) |
                if .[0] == .[1] then .[0] else "\(.[0]); sampled, \(.[1])" end),
            off(.estimate.ns), off(.warp_instructions),
            (if (.[0] | dram) < 65536 then "" else off(dram) end)
        ] | "| \(join(" | ")) |"' "$work/whole.json" "$work/sampled.json"
done <<'END'
saxpy 16777216
naive_product 768
tiled_product 768
transpose 4096
blur 3072
stencil 256
mandelbrot 1024
triangle 524288
gather 4194304
reduce 4194304
histogram 2097152
block_sums 2097152
chain 1048576
lock 1048576
END
