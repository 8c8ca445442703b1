#!/bin/sh
# Makes the PowerPoint template: pandoc's own, with the dimensions and colours of page.lua.
#
#   reference.sh OUT.pptx
set -eu
out=$(realpath -m "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
pandoc -o default.pptx --print-default-data-file reference.pptx
unzip -q default.pptx -d parts
cd parts/ppt

# place N TOP HEIGHT: a sed command that gives a file's Nth box the page's width. The first is the
# slide itself. A pixel of the page is 7,144 of PowerPoint's units.
place() {
    printf 's|<a:off [^>]*><a:ext [^>]*>|<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>|%d' \
        $((56 * 7144)) $(($2 * 7144)) $((1168 * 7144)) $(($3 * 7144)) "$1"
}

colour() {
    printf 's|<a:%s>.*</a:%s>|<a:%s><a:srgbClr val="%s"/></a:%s>|' "$1" "$1" "$1" "$2" "$1"
}

sed -i -e "$(colour dk1 1B2230)" -e "$(colour dk2 5D6880)" -e "$(colour lt2 F4F6FA)" \
    -e "$(colour accent1 0072B2)" -e "$(colour accent2 C75000)" -e "$(colour accent3 00845F)" \
    -e "$(colour accent4 A8508A)" -e 's|latin typeface="Calibri"|latin typeface="Arial"|g' \
    theme/theme1.xml

sed -i -E -e "$(place 2 34 62)" -e "$(place 3 96 526)" -e 's|lIns="91440"|lIns="0"|g' \
    -e 's|(<p:titleStyle><a:lvl1pPr algn=)"ctr"|\1"l"|' -e 's|sz="3300"|sz="2250" b="1"|' \
    -e 's|<a:defRPr sz="2400"|<a:defRPr sz="1500"|' slideMasters/slideMaster1.xml

BLUE='<p:bg><p:bgPr><a:solidFill><a:schemeClr val="accent1"/></a:solidFill>'
BLUE="$BLUE<a:effectLst/></p:bgPr></p:bg>"
WHITE='<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>'
TITLE="<a:lvl1pPr><a:defRPr sz=\"3800\">$WHITE</a:defRPr></a:lvl1pPr>"
sed -i -E -e "$(place 2 230 130)" -e "$(place 3 360 90)" -e "s|<p:spTree>|$BLUE&|" \
    -e "s|<a:lstStyle/>|<a:lstStyle>$TITLE</a:lstStyle>|" -e 's|algn="ctr"|algn="l"|g' \
    -e 's|<a:schemeClr val="tx1"><a:tint [^>]*></a:schemeClr>|<a:schemeClr val="bg1"/>|g' \
    slideLayouts/slideLayout1.xml

# pandoc gives a slide with text and a picture or a table this layout: title, content, text.
caption=$(grep -l 'name="Content with Caption"' slideLayouts/*.xml)
sed -i -e "$(place 2 34 62)" -e "$(place 3 178 440)" -e "$(place 4 96 80)" -e 's|anchor="b"||' \
    -e 's|sz="1500" b="1"||' -e 's|sz="1050"|sz="1500"|' "$caption"

cd ..
rm -f "$out"
zip -qr "$out" .
