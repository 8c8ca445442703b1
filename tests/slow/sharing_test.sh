#!/usr/bin/env bash
# Videos, read back with ffmpeg, and pages, run in headless Chromium.
# shellcheck source=tests/e2e/viewer.sh
source "$(dirname "$0")/../e2e/viewer.sh"

probe() {
    ffprobe -v error -show_entries "$2" -of csv=p=0 "$1"
}

# psnr VIDEO PICTURE: how close the last frame is to the picture, in whole decibels.
psnr() {
    ffmpeg -v error -y -i "$1" -update 1 last.png
    ffmpeg -i last.png -i "$2" -lavfi psnr -f null - 2>&1 | sed -n 's/.*average:\([0-9]*\).*/\1/p'
}

test_a_video_moves_and_ends_on_the_picture_of_its_last_stop() {
    need_viewer
    need ffmpeg ffprobe
    local reel video
    reel=$(demo_reel blelloch)
    warpreel export "$reel" --size 640x360 --step 4 -o right.png
    warpreel export "$reel" --size 640x360 --step 3 -o wrong.png
    for video in out.gif out.mp4; do
        warpreel export "$reel" --size 640x360 --step 2 --stops 3 -o $video
        expect_equal "$(probe $video stream=width,height)" 640,360
        (($(psnr $video right.png) > $(psnr $video wrong.png) + 3)) ||
            fail "$video does not end at step 4"
    done
    (($(ffmpeg -v error -i out.gif -f framecrc - | cut -d , -f 6 | sort -u | wc -l) > 20)) ||
        fail 'the values do not travel'
}

test_a_comparison_of_odd_size_makes_a_video() {
    need_viewer
    need ffmpeg ffprobe
    warpreel export "$(demo_reel gather)" "$(demo_reel scatter)" --view memory \
        --size 641x361 -o a:b.mp4
    expect_equal "$(probe file:a:b.mp4 stream=codec_name,pix_fmt)" h264,yuv420p
}

# browse PAGE SCRIPT: runs the script after the page's own, and leaves what it logs in browser.log.
browse() {
    {
        cat "$1"
        cat <<END
<script>
const log = text => document.body.append('\nLOG ' + text + '\n');
const press = key => dispatchEvent(new KeyboardEvent('keydown', {key}));
const pause = time => new Promise(done => setTimeout(done, time));
const texts = () => [...document.querySelectorAll('#frame text')].map(text => text.textContent);
const logCaption = () => log(texts().find(text => /step \d+:/.test(text)));
onerror = message => log('ERROR ' + message);
(async () => { $2 })();
</script>
END
    } >probe.html
    open_in_browser probe.html
}

test_a_page_steps_and_plays_in_a_browser() {
    need_viewer
    need chromium
    warpreel export "$(demo_reel blelloch)" -o page.html
    expect_equal "$(grep -ciE '(src|href)=|url\(|@import' page.html)" 0 'links to other files'
    browse page.html "logCaption(); press('PageDown');
        log(document.querySelectorAll('#frame g[transform]').length + ' travelling');
        await pause(2000); logCaption();
        press('ArrowRight'); press('ArrowRight'); press('PageUp'); logCaption();
        press(' '); await pause(30000); logCaption();
        log(document.getElementById('play').textContent);"
    expect_equal "$(cut -d : -f 1 browser.log | paste -s -d '|')" \
        'load, step 0|16 travelling|up-sweep, step 1|up-sweep, step 2|store, step 10|Play'
}

test_markup_in_the_source_is_text_in_the_browser() {
    need_viewer
    need chromium
    warpreel export "$(program_reel racy_scan)" --text 70 -o page.html
    browse page.html "log(texts().some(text => text.includes('前缀和 </scr' + 'ipt><b>&amp;')));
        log(document.querySelectorAll('b').length);"
    expect_equal "$(xargs <browser.log)" 'true 0'
}

run_tests "$@"
