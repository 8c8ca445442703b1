#include "quiz/formats/formats.h"

#include <jansson.h>
#include <stdlib.h>

static json_t *encode_answer(const Question *question) {
    AnswerKind kind = question->family->reader->kind;
    if (kind == ANSWER_NUMBER)
        return json_integer(question->answer);
    if (kind == ANSWER_KERNEL)
        return json_string(question_answer(question).text);
    json_t *lanes = json_array();
    EACH_LANE(lane, (uint32_t)question->answer)
    json_array_append_new(lanes, json_integer(lane));
    return lanes;
}

static json_t *encode_question(const Question *question, uint32_t version, uint32_t number) {
    static const char *const KINDS[] = {
        [ANSWER_NUMBER] = "number", [ANSWER_LANES] = "lanes", [ANSWER_KERNEL] = "choice"};
    const Family *family = question->family;
    Text picture = {0};
    if (question->picture.height > 0)
        picture_write(&question->picture, &picture);
    json_t *choices = family->reader->kind == ANSWER_KERNEL ? json_pack("[ss]", "A", "B") : NULL;
    char *check = question_check(question);
    json_t *object = json_pack(
        "{ss si ss ss ss ss ss ss so* so ss ss ss*}", "version",
        phrase("%c", quiz_version_letter(version)).text, "number", (int)number + 1, "topic",
        TOPICS[topic_index(family)]->name, "family", family->name, "title", family->title, "prompt",
        question->prompt.bytes, "source", question->source.bytes, "kind",
        KINDS[family->reader->kind], "choices", choices, "answer", encode_answer(question),
        "explanation", question->explanation.bytes, "check", check, "picture", picture.bytes);
    free(check);
    text_free(&picture);
    return alloc_or_exit(object);
}

bool quiz_format_json(const Quiz *quiz, Text *out, Error *error) {
    json_t *compilers = json_array(), *questions = json_array();
    for (size_t i = 0; i < quiz->compiler_count; i++)
        json_array_append_new(compilers, json_string(quiz->compilers[i].name));
    for (uint32_t version = 0; version < quiz->version_count; version++)
        for (uint32_t n = 0; n < quiz->question_count; n++)
            json_array_append_new(questions,
                                  encode_question(quiz_question(quiz, version, n), version, n));
    json_t *root =
        json_pack("{ss ss ss so sb si so}", "title", quiz->title, "seed", quiz->seed, "rules",
                  QUIZ_RULES, "compilers", compilers, "cross_checked", quiz->compiler_count > 1,
                  "discarded", (int)quiz->discarded, "questions", questions);
    char *text = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!text)
        return error_set(error, "cannot encode the quiz as JSON");
    text_print(out, "%s\n", text);
    free(text);
    return true;
}
