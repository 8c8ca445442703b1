// Makes a quiz: chooses a family for each question, draws variants, and keeps those whose runs
// agree with their explanations. The same request gives the same questions on any machine.
#ifndef WARPREEL_QUIZ_QUIZ_H
#define WARPREEL_QUIZ_QUIZ_H

#include "quiz/families/topics.h"
#include "quiz/runs.h"

#define QUIZ_SUPERVISION                                                                           \
    "A student with warpreel can compute these answers, so marks need a supervised room."

#define QUIZ_RULES                                                                                 \
    "A warp has 32 lanes. An int or a float has 4 bytes. A `__device__` or `__managed__` "         \
    "variable "                                                                                    \
    "with no values given starts as zeros."

typedef struct {
    // The request.
    const char *seed, *title;
    FamilyList families;
    uint32_t question_count, version_count;
    QuizCompiler compilers[2]; // the replays are from the first
    size_t compiler_count;
    bool keeps_reels, shows_progress;
    // The result. Question n has the same family and form in every version, and another answer
    // than in the version before. No program is used twice.
    Question *questions;
    uint32_t discarded; // variants that were run and not asked
} Quiz;

bool quiz_make(Quiz *quiz, Error *error);
void quiz_free(Quiz *quiz);

// The questions of all versions.
static inline size_t quiz_size(const Quiz *quiz) {
    return (size_t)quiz->question_count * quiz->version_count;
}

// Both count from 0.
static inline const Question *quiz_question(const Quiz *quiz, uint32_t version, uint32_t number) {
    return &quiz->questions[(size_t)version * quiz->question_count + number];
}

static inline char quiz_version_letter(uint32_t version) {
    return (char)('A' + version);
}

#endif
