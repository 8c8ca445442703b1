#!/usr/bin/env bash
# Checks the #include lines under the FOLDERs against a table such as layers.txt. It fails on an
# include that the table does not allow, on a cycle, on a folder of C files that the table does
# not list, and on a listed folder that has none. Run it from where include paths start.
#
#   check_layers.sh TABLE FOLDER...
set -euo pipefail
table=$1
shift

# Reads the table and then a list of files. Prints "FOLDER OTHER" for each include between two.
# shellcheck disable=SC2016
CHECK='
function complain(message) { print message >"/dev/stderr"; failed = 1 }
function parent(path) { sub(/\/?[^\/]*$/, "", path); return path }
function is_under(path, folder) { return index(path "/", folder "/") == 1 }

# The entry of the table that a file belongs to.
function entry_of(file,    folder) {
    for (folder = parent(file); folder != ""; folder = parent(folder))
        if ((folder "/**") in layer)
            return folder "/**"
    return parent(file)
}

# As the compiler does: beside the including file first, then from the top. "" is not ours.
function resolve(file, name,    path) {
    path = parent(file) "/" name
    while (sub(/[^\/.]+\/\.\.\//, "", path) || sub(/\/\.\//, "/", path))
        continue
    return path in is_source ? path : name in is_source ? name : name ~ /^tests\// ? name : ""
}

function check(place, from, to,    ban, pair) {
    if (!(to in layer))
        complain(place ": includes " to ", which is not in " table)
    else if (layer[to] > layer[from])
        complain(place ": " from " may not include " to ", which is in a higher layer")
    for (ban in bans)
        if (split(ban, pair, " ") && is_under(from, pair[1]) && is_under(to, pair[2]))
            complain(place ": " pair[1] " is banned from including " pair[2])
    print from, to
}

function check_file(file, from,    line, number, parts, target) {
    while ((getline line <file) > 0) {
        number++
        if (line !~ /^[ \t]*#[ \t]*include[ \t]*["<]/)
            continue
        split(line, parts, /["<>]/)
        target = resolve(file, parts[2])
        if (target != "" && entry_of(target) != from)
            check(file ":" number, from, entry_of(target))
    }
    close(file)
}

NR != FNR { is_source[$0]; next }
$1 == "layer" { for (i = 2; i <= NF; i++) layer[$i] = NR; next }
$1 == "ban" { for (i = 3; i <= NF; i++) bans[$2 " " $i]; next }
NF && $1 !~ /^#/ { complain(table ":" NR ": a line starts with `layer` or `ban`") }

END {
    for (file in is_source) {
        entry = entry_of(file)
        if (entry in layer)
            check_file(file, entry)
        else if (!(entry in is_used))
            complain(entry ": this folder is not in " table)
        is_used[entry]
    }
    for (entry in layer)
        if (!(entry in is_used))
            complain(table ": " entry " has no C files")
    exit failed
}'

# tsort names the folders of a cycle, which it calls a loop.
find "$@" -type f \( -name '*.[ch]' -o -name '*.cuh' \) |
    awk -v table="$table" "$CHECK" "$table" - | sort -u | tsort >/dev/null
