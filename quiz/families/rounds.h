// The reasoning that folds and scans share: rounds in which cells of an array `a` combine in pairs.
#ifndef WARPREEL_QUIZ_FAMILIES_ROUNDS_H
#define WARPREEL_QUIZ_FAMILIES_ROUNDS_H

#include "quiz/question/question.h"

enum { MOST_CELLS = 16, MOST_ROUNDS = 3 };

typedef enum { COMBINE_ADD, COMBINE_MAX, COMBINE_SUBTRACT } Combiner;

typedef struct {
    int values[MOST_CELLS];
    int count, rounds;
    Combiner combiner;
    int sources[MOST_ROUNDS][MOST_CELLS]; // the other cell that each combines with, or NO_CELL
    int barriers;                         // in one round
    bool hides_arrows;                    // because finding them is the question
} Rounds;

// The statement that combines `other` into a[t].
Phrase rounds_statement(Combiner combiner, const char *other);
int rounds_combine(Combiner combiner, int own, int other);
// Finishes a question on a cell after the last of the rounds: the prompt, the picture, the answer
// and its explanation. Returns whether the cell that it drew has changed.
bool ask_after_rounds(Question *q, const Rounds *rounds);

#endif
