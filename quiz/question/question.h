// One question, and what a family uses to write it.
//
// A family draws some numbers, writes a program and a prompt with them, and works the answer out in
// the explanation. Its reader then takes the answer from a run of the program, and the question is
// asked only if the two agree.
#ifndef WARPREEL_QUIZ_QUESTION_QUESTION_H
#define WARPREEL_QUIZ_QUESTION_QUESTION_H

#include "quiz/question/picture.h"
#include "tracer/base/phrase.h"
#include "tracer/reel/reel.h"

typedef struct Question Question;

typedef enum {
    ANSWER_NUMBER,
    ANSWER_LANES, // a mask
    ANSWER_KERNEL // 0 for kernel A, 1 for B
} AnswerKind;

// Where a reader looks. Each reader says which fields it uses.
typedef struct {
    const char *array;
    int cell, warp;
    int step;            // of block 0, from barrier to barrier
    int peak, bandwidth; // in GFLOP/s and GB/s
} Probe;

typedef struct {
    const Reel *reel;
    const char *output;
    Probe probe;
} ProgramRun;

#define NO_ANSWER INT64_MIN

typedef struct {
    int64_t (*read)(const ProgramRun *run); // NO_ANSWER if the run does not settle it
    const char *check;                      // tells a person where to find the same
    AnswerKind kind;
    bool expects_race; // any other finding makes a program unfit to ask about
} Reader;

typedef struct {
    const char *name;
    const char *title;    // heads the question, so it gives no hint
    const char *keywords; // other words that choose it, with spaces between
    // Returns false if the numbers that it drew make a poor question.
    bool (*write)(Question *question);
    const Reader *reader;
    const char *view; // of the replay
} Family;

struct Question {
    const Family *family;
    uint64_t random, form;            // the states of draw_number and draw_form
    Text prompt, source, explanation; // in prose, `backticks` mark code
    Picture picture;
    Probe probe;
    int64_t answer;
    Reel *reel;    // for the replay, or NULL
    int block;     // that the replay shows
    Phrase focus;  // if not empty, the replay starts at the first line that has this text
    Phrase moment; // the prompt's words for probe.step, if it has any: "round 2"
};

// A variant of the family. Rare answers are favoured, so that guessing a common one does not pay.
// Variants with the same `form` take about the same effort.
Question question_draw(const Family *family, uint64_t form, uint64_t seed);
// Tells a person where to find the answer with warpreel. The caller frees it.
char *question_check(const Question *question);
// "8", "1, 5, 9" or "B".
Phrase question_answer(const Question *question);
void question_free(Question *question);

// C leaves the order of arguments and operands open, so draw at most once in an expression.
int draw_number(Question *question, int least, int most);
int draw_among(Question *question, const int *choices, size_t count);
#define DRAW_ONE_OF(question, ...)                                                                 \
    draw_among(question, (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))
// For a choice that changes the effort: all versions of a question get the same. It is not drawn
// again when the family returns false, so each form needs good variants, with several answers.
int draw_form(Question *question, int least, int most);
void draw_values(Question *question, int *values, int count, int least, int most);
// Each of 0 to count - 1, once.
void draw_order(Question *question, int *values, int count);

// These append to the prompt, the explanation and the source.
void ask(Question *question, const char *format, ...) __attribute__((format(printf, 2, 3)));
void explain(Question *question, const char *format, ...) __attribute__((format(printf, 2, 3)));
void code(Question *question, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Defines a managed array of these values.
void code_array(Question *question, const char *name, const int *values, int count);
// Adds a main that runs the statement `launch` and waits. It prints the int `printed`, unless that
// is NULL, and the prompt then asks for it.
void code_main(Question *question, const char *launch, const char *printed);
// The number of the line that `code` writes next.
int code_line(const Question *question);

Phrase format_values(const int *values, int count, const char *separator);
Phrase format_lanes(uint32_t mask); // "0 to 3, 8, 9", or "none"

static inline int divide_up(int total, int part) {
    return (total + part - 1) / part;
}

#endif
