#include "quiz/question/question.h"

#include "tracer/base/map.h"

#include <inttypes.h>
#include <string.h>

// Of so many variants, each different answer has the same chance.
enum { CANDIDATES = 12 };
enum { VALUES_ON_A_LINE = 16, VALUES_BESIDE_THE_NAME = 8 };

static Question draw_candidate(const Family *family, uint64_t form, uint64_t *random) {
    for (;;) {
        *random = hash_word(*random, 1);
        Question question = {.family = family, .random = *random, .form = form};
        if (family->write(&question))
            return question;
        question_free(&question);
    }
}

Question question_draw(const Family *family, uint64_t form, uint64_t seed) {
    Question chosen = {0};
    uint64_t random = seed;
    for (int i = 0; i < CANDIDATES; i++) {
        Question next = draw_candidate(family, form, &random);
        if (i == 0 ||
            hash_word(seed, (uint64_t)next.answer) < hash_word(seed, (uint64_t)chosen.answer)) {
            question_free(&chosen);
            chosen = next;
        } else {
            question_free(&next);
        }
    }
    return chosen;
}

Phrase question_answer(const Question *question) {
    AnswerKind kind = question->family->reader->kind;
    if (kind == ANSWER_KERNEL)
        return phrase("%s", question->answer ? "B" : "A");
    if (kind == ANSWER_NUMBER)
        return phrase("%" PRId64, question->answer);
    int lanes[WARP_SIZE], count = 0;
    EACH_LANE(lane, (uint32_t)question->answer)
    lanes[count++] = (int)lane;
    return format_values(lanes, count, ", ");
}

char *question_check(const Question *question) {
    const char *check = question->family->reader->check;
    if (!*question->moment.text)
        return alloc_string(check);
    return text_format("%s The viewer counts steps from 0, and each barrier ends a step, so %s "
                       "ends with step %d.",
                       check, question->moment.text, question->probe.step);
}

void question_free(Question *question) {
    text_free(&question->prompt);
    text_free(&question->source);
    text_free(&question->explanation);
    text_free(&question->picture.shapes);
    reel_free(question->reel);
    question->reel = NULL;
}

static int draw_from(uint64_t *state, int least, int most) {
    *state = hash_word(*state, 0);
    int choices = most - least + 1;
    return least + (int)(*state % (uint64_t)choices);
}

int draw_number(Question *question, int least, int most) {
    return draw_from(&question->random, least, most);
}

int draw_form(Question *question, int least, int most) {
    return draw_from(&question->form, least, most);
}

int draw_among(Question *question, const int *choices, size_t count) {
    return choices[draw_number(question, 0, (int)count - 1)];
}

void draw_values(Question *question, int *values, int count, int least, int most) {
    for (int i = 0; i < count; i++)
        values[i] = draw_number(question, least, most);
}

void draw_order(Question *question, int *values, int count) {
    for (int i = 0; i < count; i++) {
        int place = draw_number(question, 0, i);
        values[i] = i;
        values[i] = values[place];
        values[place] = i;
    }
}

void ask(Question *question, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&question->prompt, format, arguments);
    va_end(arguments);
}

void explain(Question *question, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&question->explanation, format, arguments);
    va_end(arguments);
}

void code(Question *question, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&question->source, format, arguments);
    va_end(arguments);
}

void code_array(Question *question, const char *name, const int *values, int count) {
    code(question, "__managed__ int %s[%d] = {%s", name, count,
         count > VALUES_BESIDE_THE_NAME ? "\n    " : "");
    for (int first = 0; first < count; first += VALUES_ON_A_LINE) {
        int rest = count - first;
        code(question, "%s%s",
             format_values(values + first, rest < VALUES_ON_A_LINE ? rest : VALUES_ON_A_LINE, ", ")
                 .text,
             rest > VALUES_ON_A_LINE ? ",\n    " : "};\n");
    }
}

void code_main(Question *question, const char *launch, const char *printed) {
    code(question, "\nint main() {\n    %s;\n    cudaDeviceSynchronize();\n", launch);
    if (printed) {
        Text rest = question->source;
        question->source = (Text){0};
        code(question, "#include <stdio.h>\n%s    printf(\"%%d\\n\", %s);\n", rest.bytes, printed);
        text_free(&rest);
        ask(question, "%sWhat does the program print for `%s`?", question->prompt.length ? " " : "",
            printed);
    }
    code(question, "    return 0;\n}\n");
}

int code_line(const Question *question) {
    int line = 1;
    for (size_t i = 0; i < question->source.length; i++)
        line += question->source.bytes[i] == '\n';
    return line;
}

Phrase format_values(const int *values, int count, const char *separator) {
    Phrase list = {""};
    for (int i = 0; i < count; i++)
        list = phrase("%s%s%d", list.text, i ? separator : "", values[i]);
    return list;
}

Phrase format_lanes(uint32_t mask) {
    Phrase list = phrase("%s", mask ? "" : "none");
    while (mask) {
        uint32_t first = lanes_first(mask), end = first;
        while (end < WARP_SIZE && lanes_have(mask, end))
            end++;
        end = end - first > 2 ? end : first + 1;
        list = phrase("%s%s%u%s", list.text, *list.text ? ", " : "", first,
                      end - first > 1 ? phrase(" to %u", end - 1).text : "");
        mask &= ~lanes_below(end);
    }
    return list;
}
