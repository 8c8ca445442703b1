# shellcheck shell=bash
# For tests that build a copy of warpreel's source, as a kit or an archive holds it.

# reuse_objects FOLDER: checks that the copy's library has the checkout's source, and hands it the
# checkout's objects so that they are not compiled again. make still compiles the command and the
# runtime library, and links. It compiles all with other CC or CFLAGS than the checkout's, and so
# does TEST_ALL=1.
reuse_objects() {
    local build part
    build=$(dirname "$WARPREEL")
    mkdir "$1/build"
    # First, since the objects must not be older than it.
    cp "$build/flags.stamp" "$1/build"
    for part in tracer grader quiz viz; do
        diff -r "$ROOT/$part" "$1/$part"
        [[ -n ${TEST_ALL:-} || ! -d $build/$part ]] || cp -r "$build/$part" "$1/build"
    done
    [[ -n ${TEST_ALL:-} || ! -d $build/wasm ]] || cp -r "$build/wasm" "$1/build"
}
