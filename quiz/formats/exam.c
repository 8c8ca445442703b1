// Papers and their keys, as pages to print.
#include "quiz/formats/formats.h"
#include "quiz/formats/markup.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>

static void start_page(Text *out, const Quiz *quiz, uint32_t version, const char *suffix) {
    char *title =
        text_format("%s, version %c%s", quiz->title, quiz_version_letter(version), suffix);
    markup_page_start(out, title, "printed");
    free(title);
}

// A question is worth what it is in Moodle and Canvas.
static void start_section(Text *out, uint32_t version) {
    text_print(out, "<section>\n<span class=version>1 point · Version %c</span>\n",
               quiz_version_letter(version));
}

void quiz_format_paper(const Quiz *quiz, uint32_t version, Text *out) {
    static const char *const RESPONSES[] = {
        [ANSWER_NUMBER] = "Answer", [ANSWER_LANES] = "Lanes", [ANSWER_KERNEL] = "A or B"};
    start_page(out, quiz, version, "");
    text_print(out,
               "<p>Name: <span class=blank></span> Student number: <span class=blank></span></p>\n"
               "<p>%s, for %s in all.</p>\n",
               format_plural(quiz->question_count, "question").text,
               format_plural(quiz->question_count, "point").text);
    markup_rules(out);
    for (uint32_t n = 0; n < quiz->question_count; n++) {
        const Question *question = quiz_question(quiz, version, n);
        start_section(out, version);
        markup_page_question(out, question, n);
        text_print(out, "<p class=response>%s: <span class=blank></span></p>\n</section>\n",
                   RESPONSES[question->family->reader->kind]);
    }
}

void quiz_format_key(const Quiz *quiz, uint32_t version, Text *out) {
    start_page(out, quiz, version, ": key");
    text_print(out, "<p class=lead>Seed: ");
    utf8_add_markup(out, quiz->seed);
    text_print(out, ". " QUIZ_SUPERVISION "</p>\n<table><tr><th>Question<th>Answer<th>Family\n");
    for (uint32_t n = 0; n < quiz->question_count; n++) {
        const Question *question = quiz_question(quiz, version, n);
        text_print(out, "<tr><td>%u<td><b>%s</b><td>%s\n", n + 1, question_answer(question).text,
                   question->family->name);
    }
    text_print(out, "</table>\n");
    for (uint32_t n = 0; n < quiz->question_count; n++) {
        const Question *question = quiz_question(quiz, version, n);
        start_section(out, version);
        text_print(out, "<h2><span class=number>%u</span> %s: %s</h2>\n<p class=lead>", n + 1,
                   question->family->title, question_answer(question).text);
        markup_prose(out, question->prompt.bytes);
        text_print(out, "</p>\n<p>");
        markup_prose(out, question->explanation.bytes);
        text_print(out, "</p>\n</section>\n");
    }
}
