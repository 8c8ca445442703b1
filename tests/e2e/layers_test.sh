#!/usr/bin/env bash
# scripts/check_layers.sh, on a small tree that is written here. `make lint` runs it on ours.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

check() {
    run "$ROOT/scripts/check_layers.sh" table.txt src
}

# A tree that passes.
write_tree() {
    local folder
    printf '%s\n' '# comment' 'layer src/base src/vendor/**' \
        'layer src/left src/right src/left/sub' 'layer src/top' 'ban src/top src/left' >table.txt
    for folder in src/{base,vendor,vendor/deep,left,left/sub,right,top}; do
        mkdir -p "$folder"
        printf '#include <stdio.h>\n#include "src/base/a.h"\n' >"$folder/a.h"
    done
    echo '#include "deep/a.h"' >>src/vendor/a.h
    echo '#include "../a.h"' >>src/vendor/deep/a.h
    echo '#include "src/right/a.h"' | tee -a src/top/a.h >>src/left/a.h
    echo '#include "src/left/sub/a.h"' >>src/left/a.h
    check
    expect_status 0
}

# expect_refused FILE LINE MESSAGE: once the line is added to the file.
expect_refused() {
    write_tree
    mkdir -p "$(dirname "$1")"
    echo "$2" >>"$1"
    check
    expect_status 1
    expect_stderr "$3"
}

HIGHER='src/base/b.c:1: src/base may not include src/top'
add_case a_higher_layer expect_refused src/base/b.c '#include "src/top/a.h"' "$HIGHER"
add_case a_relative_path expect_refused src/base/b.c '#include "../top/a.h"' "$HIGHER"
add_case angle_brackets expect_refused src/base/b.c ' # include <src/top/a.h>' "$HIGHER"
add_case a_ban expect_refused src/top/a.h '#include "src/left/sub/a.h"' \
    'src/top/a.h:4: src/top is banned from including src/left'
add_case a_test_header expect_refused src/top/a.h '#include "tests/unit/a.h"' \
    'includes tests/unit, which is not in table.txt'
add_case a_cycle expect_refused src/right/a.h '#include "src/left/a.h"' 'tsort: src/right'
add_case a_cycle_with_a_parent expect_refused src/left/sub/a.h '#include "src/left/a.h"' \
    'tsort: src/left/sub'
add_case an_unlisted_folder expect_refused src/base/new/a.c '' \
    'src/base/new: this folder is not in table.txt'
add_case a_folder_that_is_gone expect_refused table.txt 'layer src/gone' 'src/gone has no C files'
add_case a_typing_mistake expect_refused table.txt 'bann src/top src/base' 'table.txt:6:'

run_tests "$@"
