#include "quiz/formats/markup.h"

#include "tracer/base/map.h"
#include "tracer/base/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Embedded by mk/embed.mk.
extern const char quiz_css[];

static void add_escaped(Text *out, const char *start, size_t length) {
    char *part = alloc_substring(start, length);
    utf8_add_markup(out, part);
    free(part);
}

void markup_prose(Text *out, const char *prose) {
    for (bool is_code = false; *prose;) {
        size_t length = strcspn(prose, "`\n");
        add_escaped(out, prose, length);
        prose += length;
        if (*prose == '`')
            text_print(out, (is_code = !is_code) ? "<code>" : "</code>");
        else if (*prose == '\n')
            text_print(out, "<br>");
        prose += *prose != '\0';
    }
}

void markup_rules(Text *out) {
    text_print(out, "<p class=\"lead\">");
    markup_prose(out, QUIZ_RULES);
    text_print(out, "</p>\n");
}

// With quiz.css, a line that is too long goes on under its own indentation.
static void add_source(Text *out, const Question *question, bool is_styled) {
    const char *line = question->source.bytes;
    for (int number = 1; *line; number++) {
        size_t length = strcspn(line, "\n");
        if (is_styled)
            text_print(out, "<span class=row style=--indent:%zu><span class=line>%2d  </span>",
                       strspn(line, " "), number);
        else
            text_print(out, "%2d  ", number);
        add_escaped(out, line, length);
        text_print(out, "\n%s", is_styled ? "</span>" : "");
        line += length + 1;
    }
}

void markup_page_start(Text *out, const char *title, const char *kind) {
    text_print(out, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
                    "<meta name=viewport content=\"width=device-width\">\n<title>");
    utf8_add_markup(out, title);
    text_print(out, "</title>\n<style>\n%s</style>\n<body class=%s>\n<h1>", quiz_css, kind);
    utf8_add_markup(out, title);
    text_print(out, "</h1>\n");
}

void markup_page_question(Text *out, const Question *question, uint32_t number) {
    text_print(out, "<h2><span class=number>%u</span> %s</h2>\n<p class=prompt>", number + 1,
               question->family->title);
    markup_prose(out, question->prompt.bytes);
    text_print(out, "</p>\n<div class=given><pre>");
    add_source(out, question, true);
    text_print(out, "</pre>");
    if (question->picture.height > 0)
        picture_write(&question->picture, out);
    text_print(out, "</div>\n");
}

// Moodle links glossary words anywhere but in a span of the class nolink.
void markup_platform_question(Text *out, const Question *question, const char *picture_address) {
    text_print(out, "<p><span class=\"nolink\">");
    markup_prose(out, question->prompt.bytes);
    if (question->family->reader->kind == ANSWER_LANES)
        text_print(out, " Type every lane's number, lowest first, with commas between.");
    text_print(out, "</span></p>\n<pre style=\"white-space: pre-wrap\"><span class=\"nolink\">");
    add_source(out, question, false);
    text_print(out, "</span></pre>\n");
    if (question->picture.height > 0)
        text_print(out, "<p><img src=\"%s\" alt=\"%s\"></p>\n", picture_address,
                   question->picture.description);
    markup_rules(out);
}

void markup_platform_feedback(Text *out, const Question *question) {
    text_print(out, "<p><span class=\"nolink\">");
    markup_prose(out, question->explanation.bytes);
    text_print(out, "</span></p>");
}

Phrase markup_identifier(const Question *question) {
    uint64_t hash = hash_bytes(0, question->source.bytes, question->source.length);
    return phrase("q%016" PRIx64,
                  hash_bytes(hash, question->prompt.bytes, question->prompt.length));
}

StringList markup_lane_spellings(const Question *question) {
    static const char *const SEPARATORS[] = {", ", ",", " "};
    StringList spellings = {0};
    for (size_t i = 0; i < COUNT_OF(SEPARATORS); i++) {
        Text list = {0};
        EACH_LANE(lane, (uint32_t)question->answer)
        text_print(&list, "%s%u", list.length ? SEPARATORS[i] : "", lane);
        *LIST_ADD(spellings) = text_take(&list);
    }
    return spellings;
}
