# shellcheck shell=bash
# What the tests of the site share.

# check_links SITE: runs LinkChecker on a copy in a subfolder, with anchors. It fetches nothing from
# another host. As root it becomes the user nobody, so the copy is where anyone can read it.
check_links() {
    local folder
    folder=$(mktemp -d /tmp/warpreel-site-XXXXXX)
    mkdir "$folder/sub folder"
    cp -r "$1/." "$folder/sub folder"
    printf '%s\n' '[checking]' 'maxfilesizedownload=100000000' 'maxfilesizeparse=100000000' \
        '[AnchorCheck]' >"$folder/settings"
    chmod -R a+rX "$folder"
    # A viewer has no links. Pandoc links each line of a listing to itself, which is slow to check.
    HOME=$folder run linkchecker --config "$folder/settings" --no-status --threads 0 \
        --no-follow-url '\.viewer\.html$|\.replays/' --ignore-url '#cb[0-9]+-[0-9]+$' \
        "$folder/sub folder/index.html"
    rm -rf "$folder"
}

# expect_sound_site SITE
expect_sound_site() {
    need linkchecker
    check_links "$1"
    expect_status 0
    expect_match "$STDOUT" '[0-9]{3} links .* 0 warnings found. 0 errors found'
    run grep -rlE ' (href="(/|file:)|src="(/|[a-z]+:/))|<link[^>]*//|url\(["'\'']?(/|http)' "$1"
    expect_equal "$(cat "$STDOUT")" '' 'pages with an absolute path or an outside resource'
    run grep -E 'solutions|tests|rubric|cases' <(find "$1" -type f -printf '%P\n')
    expect_equal "$(cat "$STDOUT")" '' 'private files'
    run grep -rlF -e "$(head -n 1 "$ROOT/solutions/08-tree-scan.cu" | cut -d "'" -f 2)" "$1"
    expect_equal "$(cat "$STDOUT")" '' "pages with a lab's solution"
}
