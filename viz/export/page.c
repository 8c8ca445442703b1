// One HTML file that steps and plays with no network.
//
// Each different shape is written once, as SVG. A frame is a list of their numbers. A stop has the
// frame at rest and, where values travel, the frame on the way there and the rides that cross it.
#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/base/utf8.h"
#include "viz/draw/svg.h"
#include "viz/export/writers.h"

// The moment of a move that is drawn: late enough for scrolling to be over, and before arrival.
#define LATE_PROGRESS 0.89

static const char STYLE[] =
    "html,body{margin:0;height:100%}\n"
    "body{display:flex;flex-direction:column;font:600 14px Inter,Helvetica,Arial,sans-serif}\n"
    "#stage{flex:1;min-height:0}#stage>svg{display:block;width:100%;height:100%}\n"
    "nav{display:flex;gap:8px;justify-content:center;align-items:center;padding:6px}\n"
    "button,select{font:inherit;color:inherit;background:none;border:1px solid #8888;"
    "border-radius:14px;padding:4px 14px;min-width:76px;cursor:pointer}\n"
    "option{color:#000}#seek{width:30%}#count{min-width:64px}\n";

static const char CONTROLS[] =
    "<nav><button id=back>Back</button><button id=play>Play</button><button id=next>Next</button>\n"
    "<input id=seek type=range min=0 value=0 aria-label=Position><span id=count></span>\n"
    "<select id=speed aria-label=Speed><option value=.5>½×<option value=1 selected>1×"
    "<option value=2>2×<option value=4>4×</select></nav>\n";

static const char SCRIPT[] =
    "const $ = id => document.getElementById(id);\n"
    "const shapes = [...$('shapes').content.firstElementChild.children];\n"
    "const copies = numbers => numbers.map(number => shapes[number].cloneNode(true));\n"
    "let at = 0, playing = false, timer, motion;\n"
    "const seconds = usual => 1000 * usual / $('speed').value;\n"
    "function travel(stop) {\n"
    "  const groups = stop.rides.map(ride => {\n"
    "    const group = $('frame').cloneNode();\n"
    "    group.removeAttribute('id');\n"
    "    group.append(...copies(ride.shapes));\n"
    "    return group;\n"
    "  });\n"
    "  $('frame').replaceChildren(...copies(stop.moving), ...groups);\n"
    "  const start = performance.now();\n"
    "  (function move() {\n"
    "    const time = Math.min(1, (performance.now() - start) / seconds(MOVE));\n"
    "    const t = time * time * (3 - 2 * time), u = 1 - t;\n"
    "    stop.rides.forEach(({path}, i) => {\n"
    "      const along = k => u * u * u * path[k] + 3 * u * u * t * path[k + 2] +\n"
    "                         3 * u * t * t * path[k + 4] + t * t * t * path[k + 6];\n"
    "      groups[i].setAttribute('transform', `translate(${along(0)} ${along(1)})`);\n"
    "    });\n"
    "    motion = requestAnimationFrame(move);\n"
    "  })();\n"
    "}\n"
    "function rest() {\n"
    "  cancelAnimationFrame(motion);\n"
    "  $('frame').replaceChildren(...copies(STOPS[at].rest));\n"
    "  setPlaying(playing && at + 1 < STOPS.length);\n"
    "  if (playing) timer = setTimeout(() => go(at + 1), seconds(REST));\n"
    "}\n"
    "function go(wanted, moves = wanted == at + 1 && wanted < STOPS.length) {\n"
    "  const to = Math.max(0, Math.min(STOPS.length - 1, wanted));\n"
    "  clearTimeout(timer);\n"
    "  cancelAnimationFrame(motion);\n"
    "  $('seek').value = at = to;\n"
    "  $('count').textContent = `${at + 1} / ${STOPS.length}`;\n"
    "  if (!moves || !STOPS[at].rides.length) return rest();\n"
    "  travel(STOPS[at]);\n"
    "  timer = setTimeout(rest, seconds(MOVE));\n"
    "}\n"
    "function setPlaying(on) {\n"
    "  playing = on;\n"
    "  $('play').textContent = on ? 'Pause' : 'Play';\n"
    "}\n"
    "const jump = to => { setPlaying(false); go(to); };\n"
    "const back = () => jump(at - 1), next = () => jump(at + 1);\n"
    "const play = () => { setPlaying(!playing); go((at + playing) % STOPS.length, playing); };\n"
    "const KEYS = {ArrowLeft: back, PageUp: back, ArrowRight: next, PageDown: next, ' ': play,\n"
    "              Home: () => jump(0), End: () => jump(STOPS.length)};\n"
    "addEventListener('keydown', event => {\n"
    "  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;\n"
    "  event.preventDefault();\n"
    "  document.activeElement.blur();\n"
    "  KEYS[event.key]();\n"
    "});\n"
    "$('back').onclick = back;\n"
    "$('next').onclick = $('stage').onclick = next;\n"
    "$('play').onclick = play;\n"
    "$('seek').max = STOPS.length - 1;\n"
    "$('seek').oninput = () => jump(+$('seek').value);\n"
    "go(0);\n";

typedef struct {
    Text shapes, stops;
    Map numbers; // the hash of a shape's SVG to its number, plus 1
} PageWriter;

static void add_numbers(PageWriter *page, const Scene *scene, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        size_t start = page->shapes.length;
        svg_shape(&page->shapes, scene, &scene->shapes.items[i]);
        if (page->shapes.length == start)
            continue;
        uint64_t *number = map_insert(
            &page->numbers, hash_bytes(0, page->shapes.bytes + start, page->shapes.length - start));
        if (*number)
            page->shapes.bytes[page->shapes.length = start] = '\0';
        else
            *number = page->numbers.count;
        text_print(&page->stops, "%zu,", (size_t)*number - 1);
    }
}

// A ride's path is given from where its shapes were drawn.
static void add_tween(PageWriter *page, const Scene *scene, const Tween *tween) {
    text_print(&page->stops, "{path:[");
    for (size_t i = 0; i < COUNT_OF(tween->path); i++)
        text_print(&page->stops, "%.1f,%.1f,", tween->path[i].x - tween->at.x,
                   tween->path[i].y - tween->at.y);
    text_print(&page->stops, "],shapes:[");
    add_numbers(page, scene, tween->first, tween->end);
    text_print(&page->stops, "]},");
}

static void add_stop(PageWriter *page, Player *player) {
    player->controls.progress = player->controls.progress < 1 ? LATE_PROGRESS : 1;
    const Scene *scene = player_build(player);
    const Tween *tweens = scene->tweens.items;
    text_print(&page->stops, "{rides:[");
    for (size_t i = 0; i < scene->tweens.count; i++)
        add_tween(page, scene, &tweens[i]);
    text_print(&page->stops, "],moving:[");
    for (size_t i = 0; scene->tweens.count > 0 && i <= scene->tweens.count; i++)
        add_numbers(page, scene, i > 0 ? tweens[i - 1].end : 0,
                    i < scene->tweens.count ? tweens[i].first : scene->shapes.count);
    text_print(&page->stops, "],rest:[");
    player->controls.progress = 1;
    scene = player_build(player);
    add_numbers(page, scene, 0, scene->shapes.count);
    text_print(&page->stops, "]},\n");
}

// The first frame is written out, for a reader with no scripts.
static void write_first_frame(Text *out, Player *player) {
    const Scene *scene = player_build(player);
    const Theme *theme = player->controls.dark ? &THEME_DARK : &THEME_LIGHT;
    text_print(out, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
                    "<meta name=viewport content=\"width=device-width\">\n<title>");
    for (uint32_t side = 0; side < player->cursor_count; side++) {
        utf8_add_markup(out, player->cursors[side].title);
        text_print(out, " · ");
    }
    text_print(out, "%s</title>\n<style>\n%sbody{background:#%06x;color:#%06x}\n</style>\n",
               player->cursors->view->title, STYLE, theme->paper & 0xffffff, theme->ink & 0xffffff);
    text_print(out, "<body><div id=stage>");
    svg_open(out, scene);
    text_print(out, "<g id=\"frame\">\n");
    for (size_t i = 0; i < scene->shapes.count; i++)
        svg_shape(out, scene, &scene->shapes.items[i]);
    text_print(out, "</g></svg></div>\n%s", CONTROLS);
}

bool export_html(Player *player, uint32_t steps, const char *path, Error *error) {
    PageWriter page = {0};
    Text out = {0};
    write_first_frame(&out, player);
    player_replay(player);
    add_stop(&page, player);
    for (; steps > 0 && player_step(player, 1); steps--)
        add_stop(&page, player);
    text_print(&out, "<template id=shapes><svg>\n%s</svg></template>\n", text_string(&page.shapes));
    text_print(&out, "<script>\nconst MOVE = %g, REST = %g, STOPS = [\n%s];\n%s</script>\n",
               MOVE_SECONDS / player->controls.speed, REST_SECONDS / player->controls.speed,
               page.stops.bytes, SCRIPT);
    bool written = file_write(path, out.bytes, out.length, error);
    text_free(&page.shapes);
    text_free(&page.stops);
    map_free(&page.numbers);
    text_free(&out);
    return written;
}
