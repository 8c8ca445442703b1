// Writes a finished quiz. Each function is in the file of its format.
#ifndef WARPREEL_QUIZ_FORMATS_FORMATS_H
#define WARPREEL_QUIZ_FORMATS_FORMATS_H

#include "quiz/quiz.h"

// Each appends the bytes of one file.
bool quiz_format_json(const Quiz *quiz, Text *out, Error *error);
// A page that marks itself. A question that has a reel gets a replay.
bool quiz_format_practice(const Quiz *quiz, Text *out, Error *error);
bool quiz_format_moodle(const Quiz *quiz, Text *out, Error *error);
bool quiz_format_qti(const Quiz *quiz, Text *out, Error *error);

// One version for printing. The paper has neither answers nor the seed.
void quiz_format_paper(const Quiz *quiz, uint32_t version, Text *out);
void quiz_format_key(const Quiz *quiz, uint32_t version, Text *out);

#endif
