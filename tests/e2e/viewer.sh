# shellcheck shell=bash
# For tests of the viewer: reels that are traced once for a whole file.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# demo_reel NAME [SIZE]: prints the path of a reel of a gallery program.
demo_reel() {
    local name=$1${2:-}.reel
    once "$name" warpreel_from_root demo "$1" --compiler clang -o "$SHARED/$name" -- "${@:2}" >&2
    echo "$SHARED/$name"
}

# A program with mistakes ends with status 1, and still has a reel.
record_viewer_program() {
    warpreel_from_root run --quiet --compiler clang "$PROGRAMS/viewer/$1.cu" -o "$2" || [[ -s $2 ]]
}

# program_reel NAME: the same for a file of tests/programs/viewer.
program_reel() {
    once "$1.reel" record_viewer_program "$1" "$SHARED/$1.reel" >&2
    echo "$SHARED/$1.reel"
}

# open_in_browser PAGE: with no network. Leaves the page's lines that start with LOG in browser.log.
open_in_browser() {
    # Chromium's sandbox does not start as root, as in a container.
    chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --virtual-time-budget=60000 --dump-dom "file://$PWD/$1" 2>/dev/null |
        sed -n 's/^LOG //p' >browser.log
}
