// The reasoning that questions about sectors share.
#ifndef WARPREEL_QUIZ_FAMILIES_SECTORS_H
#define WARPREEL_QUIZ_FAMILIES_SECTORS_H

#include "quiz/question/question.h"

// Finishes a question in which each lane loads one element of `array`, which has elements of `size`
// bytes: the prompt, the picture, the answer and its explanation.
void ask_for_sectors(Question *q, const char *array, const int *elements, int lanes, int size);

#endif
