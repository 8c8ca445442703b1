// The ways to take an answer from a run. None of them sees what the family expects.
#ifndef WARPREEL_QUIZ_QUESTION_READERS_H
#define WARPREEL_QUIZ_QUESTION_READERS_H

#include "quiz/question/question.h"

// In Probe.step: any step.
enum { EVERY_STEP = -1 };

// The number that the program prints.
extern const Reader READ_PRINTED;
// Of block 0: the last value stored in array[cell] up to the end of `step`.
extern const Reader READ_CELL;
// Of block 0: the lanes of `warp` that store to `array` in `step`.
extern const Reader READ_STORING_LANES;
// Of block 0: how many times a warp stores to `array`, up to the end of `step`.
extern const Reader READ_WARP_STORES;
// Of block 0: how many stores to `array` only some lanes of a warp make.
extern const Reader READ_PARTIAL_STORES;

// Totals of the first launch, in global memory unless they are wavefronts.
extern const Reader READ_LOAD_SECTORS, READ_LOAD_WAVEFRONTS, READ_STORE_REQUESTS, READ_STORED_WORDS,
    READ_LOADED_WORDS, READ_COLLISIONS;
// The same as READ_LOADED_WORDS, but a word that several lanes load together counts for each.
extern const Reader READ_WORDS_BY_LANE;
extern const Reader READ_RESIDENT_WARPS;
// Operations for each byte loaded or stored.
extern const Reader READ_INTENSITY;
// The least microseconds for a million of the threads, given `peak` and `bandwidth`.
extern const Reader READ_ROOFLINE;

// The blocks of all launches.
extern const Reader READ_BLOCKS;
// The later line of the only race.
extern const Reader READ_RACING_LINE;
// Which of two launches is estimated to take at most half the time of the other.
extern const Reader READ_FASTER;

#endif
