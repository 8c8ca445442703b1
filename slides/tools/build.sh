#!/bin/sh
# Builds one lecture, from the top of the checkout: FOLDER/NAME.pptx, NAME.pdf, NAME.html and
# the pages in NAME.replays. FOLDER/work/reference.pptx must be there.
#
#   build.sh WARPREEL LECTURE.md FOLDER
set -eu
tools=slides/tools
lecture=$2 name=$(basename "$2" .md) folder=$(realpath "$3")
export WARPREEL="$1" WORK="$folder/work/$name" REPLAYS="$folder/$name.replays"
rm -rf "$WORK" "$REPLAYS" "$folder/$name.pdf"
mkdir -p "$WORK" "$REPLAYS"

# face FAMILY WEIGHT PATTERN: embeds the font in the page, for a computer that lacks it.
face() {
    [ "$(fc-match -f '%{family[0]}' "$3")" = "$1" ] || return 0
    printf '@font-face{font-family:"%s";font-weight:%s;src:url(data:font/otf;base64,%s)}\n' \
        "$1" "$2" "$(base64 -w 0 "$(fc-match -f '%{file}' "$3")")"
}

convert() {
    pandoc "$lecture" --from markdown-tex_math_dollars --lua-filter "$tools/filter.lua" \
        --slide-level 2 --columns 1000 "$@"
}

page() {
    convert --to html5 --template "$tools/deck.html" --include-in-header "$WORK/style" "$@"
}

# pandoc ends a picture's alternative text with the path of its file. It also centres the picture in
# its placeholder, where it would cover a list. It goes at the top, as reference.sh measures that.
fix_pictures() (
    unzip -q "$1" 'ppt/slides/*.xml' -d "$WORK/pptx"
    cd "$WORK/pptx"
    sed -i -z -E -e 's/(descr="[^"]*)(\n\n|&#10;&#10;|  )[^"]*\.png"/\1"/g' \
        -e "s|(<p:pic>.*<a:off x=\"[0-9]*\" y=\")[0-9]*(.*</p:pic>)|\\1$((178 * 7144))\\2|" \
        ppt/slides/*.xml
    zip -q "$1" ppt/slides/*.xml
)

print_handout() {
    browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || {
        echo "No Chromium or Chrome, so no $name.pdf: print $WORK/handout.html instead." >&2
        return
    }
    # Chromium's sandbox does not start as root, as in a container. The page has no script.
    "$browser" --headless --no-sandbox --disable-gpu --disable-background-networking \
        --user-data-dir="$WORK/profile" --no-pdf-header-footer --print-to-pdf="$folder/$name.pdf" \
        "$WORK/handout.html" >"$WORK/browser.log" 2>&1 || true
    rm -rf "$WORK/profile"
    [ -s "$folder/$name.pdf" ] || {
        echo "$browser did not print $name.pdf: see $WORK/browser.log" >&2
        exit 1
    }
}

{
    echo '<style id="fonts">'
    face Inter 400 Inter:regular
    face Inter 600 Inter:semibold
    face 'DejaVu Sans Mono' 400 'DejaVu Sans Mono'
    printf '</style>\n<style>\n%s\n</style>\n' "$(cat "$tools/deck.css")"
} >"$WORK/style"
printf '<script>\n%s\n</script>\n' "$(cat "$tools/deck.js")" >"$WORK/script"

convert --reference-doc "$folder/work/reference.pptx" -o "$folder/$name.pptx"
fix_pictures "$folder/$name.pptx"
page --metadata handout -o "$WORK/handout.html"
print_handout
# Last, since this file is make's target.
page --include-after-body "$WORK/script" -o "$folder/$name.html"
