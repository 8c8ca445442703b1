// The page holds the viewer once, as the first replay's whole page, and each replay's contents.
#include "quiz/formats/formats.h"
#include "quiz/formats/markup.h"
#include "tracer/base/base64.h"
#include "tracer/base/utf8.h"
#include "viz/web/page.h"

#include <stdlib.h>
#include <string.h>

// Embedded by mk/embed.mk.
extern const char practice_js[];

static ViewOptions replay_options(const Question *question) {
    ViewOptions options = view_options_default(question->reel, "question.cu");
    const Family *family = question->family;
    options.view = family->view;
    options.stops = 1; // only a slide needs them counted
    options.block = question->block ? (uint64_t)question->block : OPTION_UNSET;
    if (*question->focus.text) {
        const char *found = strstr(question->source.bytes, question->focus.text);
        options.line = 1;
        for (const char *letter = question->source.bytes; letter < found; letter++)
            options.line += *letter == '\n';
    } else if (family->reader->expects_race) {
        options.finding = 0;
    } else if (family->reader->kind == ANSWER_KERNEL) {
        options.reels[1] = question->reel;
        options.titles[1] = options.titles[0];
        options.other_launch = 1;
    } else if (question->probe.array) {
        options.step = (uint64_t)question->probe.step;
        options.warp = (uint64_t)question->probe.warp;
    }
    return options;
}

// Building each replay's own page shows that the viewer can open it.
static bool add_replay(Text *out, const Question *question, Text *viewer, Error *error) {
    ViewOptions options = replay_options(question);
    Text page = {0}, contents = {0};
    bool is_built = page_build(viewer->length ? &page : viewer, &options, error) &&
                    page_pack_contents(&contents, &options, error);
    text_print(out, "<button type=button class=replay aria-expanded=false data-contents=\"");
    base64_add(out, contents.bytes, contents.length);
    text_print(out, "\">Replay it</button>");
    text_free(&page);
    text_free(&contents);
    return is_built ||
           error_set(error, "cannot replay %s: %s", question->family->name, error->message);
}

static bool add_question(Text *out, const Question *question, uint32_t number, Text *viewer,
                         Error *error) {
    static const char *const FIELDS[] = {
        [ANSWER_NUMBER] = "<label>Answer <input name=answer autocomplete=off></label>",
        [ANSWER_LANES] = "<label>Lanes <input name=answer class=lanes autocomplete=off "
                         "placeholder=\"as in 0, 5, 8-11\"></label>",
        [ANSWER_KERNEL] = "<label><input type=radio name=answer value=A> Kernel A</label>"
                          "<label><input type=radio name=answer value=B> Kernel B</label>"};
    const Reader *reader = question->family->reader;
    text_print(out, "<section data-answer=\"%s\">\n", question_answer(question).text);
    markup_page_question(out, question, number);
    text_print(out,
               "<form>%s<button>Check</button>"
               "<button type=button class=reveal>Show the answer</button></form>\n"
               "<p class=verdict role=status></p>\n<div class=solution tabindex=-1 hidden><p>",
               FIELDS[reader->kind]);
    markup_prose(out, question->explanation.bytes);
    text_print(out, "</p>\n<p class=check>");
    char *check = question_check(question);
    markup_prose(out, check);
    free(check);
    text_print(out, "</p>\n");
    bool is_added = !question->reel || add_replay(out, question, viewer, error);
    text_print(out, "</div>\n</section>\n");
    return is_added;
}

bool quiz_format_practice(const Quiz *quiz, Text *out, Error *error) {
    Text viewer = {0};
    markup_page_start(out, quiz->title, "practice");
    text_print(out, "<p class=lead>Work each one out on paper, then check it. Every answer comes "
                    "from running the program. Seed: ");
    utf8_add_markup(out, quiz->seed);
    text_print(out, ".</p>\n");
    markup_rules(out);
    text_print(out, "<noscript><p>This page needs JavaScript to mark answers.</p></noscript>\n"
                    "<p id=score role=status></p>\n<main>\n");
    bool is_written = true;
    for (uint32_t n = 0; is_written && n < quiz->question_count; n++)
        is_written = add_question(out, quiz_question(quiz, 0, n), n, &viewer, error);
    text_print(out, "</main>\n<template id=viewer>");
    utf8_add_markup(out, text_string(&viewer));
    text_print(out, "</template>\n<script>\n%s</script>\n", practice_js);
    text_free(&viewer);
    return is_written;
}
