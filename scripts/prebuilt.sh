#!/bin/sh
# The built programs of a kit or a bundle (mk/prebuilt.mk). Run it beside the Makefile.
#
#   prebuilt.sh sum              prints a checksum of the source
#   prebuilt.sh use KIND BUILD   puts that kind of program in the folder BUILD if it runs here;
#                                if not, says why and fails
set -eu

source_sum() {
    find cli grader quiz tracer viz -type f \
        -regex '.*/[^./][^/]*\.\(c\|h\|cuh\|json\|js\|css\|html\)' \
        -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum
}

decline() {
    echo "Building warpreel from source, because $*" >&2
    exit 1
}

use() {
    kind=$1 build=$2
    trial=$build/warpreel.trial
    [ -e "prebuilt/$kind.gz" ] || decline "no built program of the kind '$kind' came with it."
    [ -e mk/viewer.wasm.txt ] || decline "the built program cannot write pages."
    [ "$(source_sum)" = "$(cat prebuilt/sources.sum)" ] ||
        decline "the source has changed since the program was built."
    mkdir -p "$build"
    trap 'rm -f "$trial"' EXIT
    gzip -dc "prebuilt/$kind.gz" >"$trial" || decline "prebuilt/$kind.gz is damaged."
    chmod +x "$trial"
    # Two bytes of the header name the processor. Another's program might run, under an emulator,
    # but the compiler here could not link its runtime library.
    cmp -s -i 18 -n 2 "$trial" /bin/sh ||
        decline "the built program is not for this processor, $(uname -m)."
    # The loader then looks for every library and every function before the program starts.
    said=$(LD_BIND_NOW=1 "$trial" --version 2>&1) ||
        decline "the built program does not run here: ${said#"$trial: "}"
    # A student would see the loader's warning at every command. On a server it does no harm.
    [ "$kind" = headless ] || [ "$(echo "$said" | wc -l)" = 1 ] ||
        decline "the built program starts with a warning here: $(echo "$said" | head -n 1)"
    rm -rf "$build/prebuilt"
    cp -R prebuilt "$build"
    cmp -s "$trial" "$build/warpreel" && [ -x "$build/warpreel" ] &&
        cmp -s prebuilt/libwarpreel_runtime.a "$build/libwarpreel_runtime.a" && return
    # They are dated long ago, so that a later build from source replaces them.
    cp prebuilt/libwarpreel_runtime.a "$build"
    mv "$trial" "$build/warpreel"
    touch -t 200001010000 "$build/warpreel" "$build/libwarpreel_runtime.a"
    echo "Using the built program, as $build/warpreel."
}

case ${1:-}:$# in
sum:1) source_sum ;;
use:3) use "$2" "$3" ;;
*)
    echo "usage: $0 sum, or $0 use headless|window BUILD" >&2
    exit 2
    ;;
esac
