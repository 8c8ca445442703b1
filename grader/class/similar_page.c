// similar.html: each pair side by side, with the matching lines marked. It has no script.
#include "grader/class/similar.h"

#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n<title>Similar submissions</title>\n<style>\n"
    "body{font:17px/1.5 Inter,system-ui,sans-serif;color:#1f2937;margin:2em}\n"
    "p{max-width:58em}h2{font-size:1em;margin:.6em 0 .2em}small{color:#64748b;font-weight:400}\n"
    "summary{cursor:pointer;color:#0072b2;padding:.3em 0;border-top:1px solid #e2e8f0}\n"
    ".pair{display:grid;grid-template-columns:1fr 1fr;gap:1em;margin-bottom:1.5em}\n"
    ".pair>div{min-width:0;max-height:85vh;overflow-y:auto}\n"
    "ol{font:13px/1.45 'DejaVu Sans Mono',monospace;background:#f1f5f9;margin:0;"
    "padding:.5em 0 .5em 4em}\n"
    "li{white-space:pre-wrap;overflow-wrap:anywhere;tab-size:4;padding-left:.4em;"
    "border-left:3px solid transparent}li::marker{color:#64748b}\n"
    "li.match{background:#fde9b8;border-color:#b45309}\n</style>\n";

static const char ADVICE[] =
    "<p>For instructors only. A resemblance is not proof of copying, and by itself changes no "
    "mark. "
    "Students who follow the same lecture can write the same code. Marked lines have code that is "
    "also on the other side, apart from names, comments and layout. The percentage is of the "
    "shorter side, without what the lab hands out.</p>\n";

// Escapes `text`. All text from a student or a rubric must go through this.
static void add(Text *page, const char *before, const char *text, const char *after) {
    text_print(page, "%s", before);
    utf8_add_markup(page, text);
    text_print(page, "%s", after);
}

static void add_lines(Text *page, const char *text, const bool *is_marked) {
    text_print(page, "<ol>\n");
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = alloc_substring(text, length);
        add(page, *is_marked++ ? "<li class=\"match\">" : "<li>", line, "</li>\n");
        free(line);
        text += length + (text[length] == '\n');
    }
    text_print(page, "</ol>\n");
}

static void add_side(Text *page, const Document *document, const Document *other, bool *set) {
    bool *is_marked = alloc_zeroed(document->line_count, sizeof *is_marked);
    fingerprints_put(&other->tokens, set, true);
    fingerprints_match(&document->tokens, set, is_marked);
    fingerprints_put(&other->tokens, set, false);
    text_print(page, "<div>");
    for (size_t i = 0; i < document->files.count; i++) {
        const DocumentFile *file = &document->files.items[i];
        add(page, "<h2>", document->title, " ");
        add(page, "<small>", file->name, "</small></h2>\n");
        add_lines(page, file->text, is_marked + file->first_line);
    }
    text_print(page, "</div>\n");
    free(is_marked);
}

bool similar_write_page(const Class *class, const Corpus *corpus, const Resemblances *pairs,
                        Error *error) {
    Text page = {0};
    bool *set = corpus_new_set(corpus);
    text_print(&page, "%s", HEAD);
    add(&page, "<h1>", class->lab->title, ": similar submissions</h1>\n");
    text_print(&page, "%s",
               pairs->count ? ADVICE
                            : "<p>None was found. A short answer, or a copy that was rewritten, "
                              "cannot be told from independent work.</p>\n");
    for (size_t i = 0; i < pairs->count; i++) {
        const Resemblance *pair = &pairs->items[i];
        add(&page, i ? "<details><summary>" : "<details open><summary>", pair->one->title, " and ");
        add(&page, "", pair->other->title, "");
        Phrase measure = pair->clue ? phrase("the same starter's %s", pair->clue)
                                    : phrase("%zu%%, %zu tokens", pair->percent, pair->tokens);
        text_print(&page, " <small>%s</small></summary>\n<div class=\"pair\">\n", measure.text);
        add_side(&page, pair->one, pair->other, set);
        add_side(&page, pair->other, pair->one, set);
        text_print(&page, "</div></details>\n");
    }
    bool is_written =
        folder_write(class->folder, SIMILAR_PAGE_FILE, page.bytes, page.length, error);
    free(set);
    text_free(&page);
    return is_written;
}
