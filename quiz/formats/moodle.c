// Moodle's XML for a question bank. With several versions, each question's variants get a category
// of their own, from which a quiz can draw at random.
#include "quiz/formats/formats.h"
#include "quiz/formats/markup.h"
#include "tracer/base/base64.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define PICTURE_NAME "picture.svg"

// Moodle's filters turn (y) and (n) into emoticons, and \( into mathematics, even within <pre>.
// They do not see a bracket that is a character reference. Frees the HTML.
static void add_html(Text *out, Text *html) {
    Text shielded = {0};
    for (size_t i = 0; i < html->length; i++) {
        char letter = html->bytes[i];
        text_print(&shielded, strchr("()", letter) ? "&#%d;" : "%c", letter);
    }
    text_print(out, "<text>");
    utf8_add_markup(out, shielded.bytes);
    text_print(out, "</text>");
    text_free(&shielded);
    text_free(html);
}

// A slash in a category's name is written twice.
static void add_category(Text *out, const char *title, const char *inner) {
    Text name = {0};
    for (const char *letter = title; *letter; letter++)
        text_print(&name, "%s%c", *letter == '/' ? "/" : "", *letter);
    text_print(out, "<question type=\"category\"><category><text>$course$/top/");
    utf8_add_markup(out, text_string(&name));
    text_print(out, "%s</text></category></question>\n", inner);
    text_free(&name);
}

static void add_answers(Text *out, const Question *question) {
    AnswerKind kind = question->family->reader->kind;
    if (kind == ANSWER_NUMBER) {
        text_print(out,
                   "<answer fraction=\"100\"><text>%s</text><tolerance>0</tolerance></answer>\n",
                   question_answer(question).text);
    } else if (kind == ANSWER_KERNEL) {
        text_print(out, "<single>true</single><shuffleanswers>false</shuffleanswers>"
                        "<answernumbering>none</answernumbering>\n");
        for (int side = 0; side < 2; side++)
            text_print(out,
                       "<answer fraction=\"%d\" format=\"html\"><text>Kernel %c</text></answer>\n",
                       side == question->answer ? 100 : 0, 'A' + side);
    } else {
        StringList spellings = markup_lane_spellings(question);
        text_print(out, "<usecase>0</usecase>\n");
        for (size_t i = 0; i < spellings.count; i++)
            text_print(out, "<answer fraction=\"100\"><text>%s</text></answer>\n",
                       spellings.items[i]);
        strings_free(&spellings);
    }
}

static void add_question(Text *out, const Question *question, const char *label) {
    static const char *const TYPES[] = {[ANSWER_NUMBER] = "numerical",
                                        [ANSWER_LANES] = "shortanswer",
                                        [ANSWER_KERNEL] = "multichoice"};
    Text html = {0}, picture = {0};
    text_print(out,
               "<question type=\"%s\">\n<name><text>%s %s</text></name>\n"
               "<questiontext format=\"html\">",
               TYPES[question->family->reader->kind], label, question->family->title);
    markup_platform_question(&html, question, "@@PLUGINFILE@@/" PICTURE_NAME);
    add_html(out, &html);
    if (question->picture.height > 0) {
        picture_write(&question->picture, &picture);
        text_print(out, "\n<file name=\"" PICTURE_NAME "\" path=\"/\" encoding=\"base64\">");
        base64_add(out, picture.bytes, picture.length);
        text_print(out, "</file>");
        text_free(&picture);
    }
    text_print(out, "</questiontext>\n<generalfeedback format=\"html\">");
    markup_platform_feedback(&html, question);
    add_html(out, &html);
    text_print(out, "</generalfeedback>\n<defaultgrade>1</defaultgrade>\n");
    add_answers(out, question);
    text_print(out, "</question>\n");
}

bool quiz_format_moodle(const Quiz *quiz, Text *out, Error *error) {
    (void)error;
    bool has_versions = quiz->version_count > 1;
    text_print(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n");
    add_category(out, quiz->title, "");
    for (uint32_t n = 0; n < quiz->question_count; n++) {
        if (has_versions)
            add_category(out, quiz->title, phrase("/Question %02u", n + 1).text);
        for (uint32_t version = 0; version < quiz->version_count; version++)
            add_question(
                out, quiz_question(quiz, version, n),
                phrase("%02u%c", n + 1, has_versions ? quiz_version_letter(version) : '.').text);
    }
    text_print(out, "</quiz>\n");
    return true;
}
