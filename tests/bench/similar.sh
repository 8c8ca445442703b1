#!/usr/bin/env bash
# usage: similar.sh WARPREEL
# For each lab: which disguised copies of its solution `class` notes, and which other answers.
set -euo pipefail
shopt -s nullglob
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
# shellcheck source=tests/e2e/similar.sh
source "$ROOT/tests/e2e/similar.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for lab in "$ROOT"/labs/*/; do
    name=$(basename "$lab")
    mkdir "$work/$name"{,-copies}
    for level in 1 2 3 4; do
        disguise $level <"$ROOT/solutions/$name.cu" >"$work/$name-copies/$level.cu"
    done
    answers=("$ROOT/tests/labs/$name"/right_*.cu "$ROOT/tests/data/independent/$name"/*.cu)
    cp "${answers[@]}" "$work/$name"
    compare "$lab" "$work/$name-copies" "$work/$name-copies.out" --seed 1
    compare "$lab" "$work/$name" "$work/$name.out" --seed 1
    levels=$(resemblances "$work/$name-copies.out" | sed -n "s/: the .*//p" | paste -s -d ' ')
    echo "$name: disguises noted: ${levels:-none}; other answers: ${#answers[@]}"
    sed -En 's/^([^,]*),,similar,"?(.*)\. This is.*/    \1: \2/p' "$work/$name.out/notes.csv"
done
