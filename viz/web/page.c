#include "viz/web/page.h"

#include "tracer/base/base64.h"
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "viz/player/player.h"
#include "viz/web/contents.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

// Embedded by mk/embed.mk and mk/web.mk. The last is empty if it could not be built.
extern const char page_html[], page_css[], canvas_js[], input_js[], page_js[], served_js[],
    viewer_wasm_txt[];

// The text that replaces {{name}} in page.html.
typedef struct {
    const char *name, *text;
} PageField;

bool page_is_path(const char *path) {
    const char *extension = strrchr(file_base_name(path), '.');
    return extension && strcasecmp(extension, ".html") == 0;
}

bool page_is_available(void) {
    return *viewer_wasm_txt;
}

bool page_is_file(const char *path) {
    Text text = {0};
    Error ignored;
    bool is_page = file_read(path, LIMIT_PAGE_BYTES, &text, &ignored) &&
                   strstr(text_string(&text), "<script id=module type=application/octet-stream>");
    text_free(&text);
    return is_page;
}

// Only the template is searched for fields, so braces in the user's text stay as they are.
static void fill_template(Text *out, const PageField *fields, size_t count) {
    const char *rest = page_html;
    for (const char *start; (start = strstr(rest, "{{"));) {
        const PageField *field = fields;
        while (field < fields + count &&
               !text_starts_with(start, phrase("{{%s}}", field->name).text))
            field++;
        assert(field < fields + count);
        text_add(out, rest, (size_t)(start - rest));
        text_add(out, field->text, strlen(field->text));
        rest = start + strlen(field->name) + strlen("{{}}");
    }
    text_print(out, "%s", rest);
}

bool page_pack_contents(Text *out, const ViewOptions *options, Error *error) {
    Text table = {0};
    if (!page_contents_write(&table, options, error))
        return false;
    uLongf size = compressBound(table.length);
    uint8_t *bytes = alloc_resize(NULL, size, 1);
    // A reel is compressed already, so this only frames it and adds a checksum.
    int status =
        compress2(bytes, &size, (const uint8_t *)table.bytes, table.length, Z_NO_COMPRESSION);
    text_add(out, alloc_or_exit(status == Z_OK ? bytes : NULL), size);
    free(bytes);
    text_free(&table);
    return true;
}

// How often a slide that shows this page can step it. In a quiz, each stop takes two steps.
static uint64_t count_steps(Player *player, uint64_t stops) {
    uint64_t most = (stops == OPTION_UNSET ? LIMIT_DEFAULT_PAGE_STOPS : stops) *
                    (player->controls.hidden ? 2 : 1);
    uint64_t steps = 0;
    while (steps + 1 < most && player_step(player, 1))
        steps++;
    return steps;
}

static void write_page(Text *out, Player *player, uint64_t stops, const Text *packed,
                       const char *fed_sides) {
    Text caption = {0}, title = {0}, contents = {0};
    base64_add(&contents, packed->bytes, packed->length);
    player_describe(player, &caption);
    utf8_add_markup(&title, caption.bytes);
    const Theme *theme = player->controls.dark ? &THEME_DARK : &THEME_LIGHT;
    Phrase background = phrase("%06x", theme->paper & 0xffffff);
    Phrase steps = phrase("%u", (unsigned)count_steps(player, stops));
    const PageField fields[] = {
        {"title", text_string(&title)},
        {"style", page_css},
        {"background", background.text},
        {"steps", steps.text},
        {"module", viewer_wasm_txt},
        {"contents", contents.bytes},
        {"canvas_script", canvas_js},
        {"input_script", input_js},
        {"page_script", page_js},
        {"served", fed_sides ? fed_sides : "0"},
        {"served_script", fed_sides ? served_js : ""},
    };
    fill_template(out, fields, COUNT_OF(fields));
    text_free(&caption);
    text_free(&title);
    text_free(&contents);
}

// `fed_sides` is NULL for a file. A served page may start with nothing to draw, as a window may.
static bool build_page(Text *out, const ViewOptions *options, const char *fed_sides, Error *error) {
    if (!page_is_available())
        return error_set(
            error, "cannot make a page: warpreel was built without the tools for WebAssembly. Run "
                   "`sudo apt-get install clang lld wasi-libc`, and then `make` again. "
                   "A kit needs no such tools.");
    Player player;
    Text packed = {0};
    bool ok = player_place(&player, options, false, error) &&
              (fed_sides || player_check_content(&player, error)) &&
              page_pack_contents(&packed, options, error);
    if (ok)
        write_page(out, &player, options->stops, &packed, fed_sides);
    player_close(&player);
    text_free(&packed);
    return ok;
}

bool page_build_served(Text *out, const ViewOptions *options, uint32_t fed_sides, Error *error) {
    return build_page(out, options, phrase("%u", fed_sides).text, error);
}

bool page_build(Text *out, const ViewOptions *options, Error *error) {
    return build_page(out, options, NULL, error);
}

bool page_write(const ViewOptions *options, const char *path, Error *error) {
    Text page = {0};
    bool ok = page_build(&page, options, error) && file_write(path, page.bytes, page.length, error);
    text_free(&page);
    return ok;
}
