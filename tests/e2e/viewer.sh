# shellcheck shell=bash
# For tests of the viewer: reels that are traced once for a whole file.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# demo_reel NAME [SIZE] prints the path of a reel of the gallery.
demo_reel() {
    local reel=$SHARED/$1${2:-}.reel
    [[ -e $reel ]] || warpreel demo "$1" --compiler clang -o "$reel" -- "${@:2}" >&2
    echo "$reel"
}

# program_reel NAME does so for a file of tests/programs/viewer, which may have mistakes.
program_reel() {
    local reel=$SHARED/$1.reel
    [[ -e $reel ]] || warpreel run --quiet --compiler clang "$PROGRAMS/viewer/$1.cu" -o "$reel" >&2 || true
    echo "$reel"
}

# open_in_browser PAGE: with no network. Leaves the lines that start with SAID in `said`.
open_in_browser() {
    # Chromium's sandbox does not start as root, as in a container.
    chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --virtual-time-budget=60000 --dump-dom "file://$PWD/$1" 2>/dev/null |
        sed -n 's/^SAID //p' >said
}
