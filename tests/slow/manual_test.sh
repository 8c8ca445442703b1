#!/usr/bin/env bash
# The commands that the README and the first half hour show, run as they stand; and every link.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"

# blocks PAGE LANGUAGE
blocks() {
    sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/$1"
}

# follow PAGE LEAST: in a stand-in for the top of the checkout. A command must succeed, unless its
# comment starts with "fails:". What follows that, or "prints:", must be in its output. The two
# commands that start with make are this test's own ancestors, and `make test-root` runs them.
follow() {
    need_viewer
    unset -f warpreel
    ln -s "$(dirname "$WARPREEL")" build
    cp -r "$ROOT"/{kernels,labs,solutions} .
    local line count=0
    while IFS= read -r line <&3; do
        [[ $line != make* ]] || continue
        run eval "$line"
        expect_status "$([[ $line == *'# fails: '* ]] && echo 1 || echo 0)"
        if [[ $line =~ \#\ (fails|prints):\ (.*) ]]; then
            expect_in <(cat "$STDOUT" "$STDERR") "${BASH_REMATCH[2]}"
        fi
        ((++count))
    done 3< <(blocks "$1" sh)
    ((count >= $2)) || fail "only $count commands were found in $1"
}

test_the_readmes_commands_work() {
    follow README.md 6
}

test_the_first_half_hour_goes_as_it_says() {
    blocks docs/first-half-hour.md c >reverse.cu
    follow docs/first-half-hour.md 11
}

test_every_link_leads_to_a_file_and_a_heading() {
    local page link file count=0
    for page in "$ROOT"/{.,docs,kernels,labs,labs/*,slides}/*.md; do
        while read -r link; do
            file=$page
            [[ $link == '#'* ]] || file=$(dirname "$page")/${link%#*}
            expect_exists "$file"
            [[ $link != *'#'* ]] ||
                expect_match <(grep '^#' "$file" | tr 'A-Z ' 'a-z-') "^#+-${link#*#}\$"
            ((++count))
        done < <(grep -oE '\]\([a-zA-Z0-9_./#-]+\)' "$page" | tr -d '()]')
    done
    ((count > 100)) || fail "only $count links were found"
}

run_tests "$@"
