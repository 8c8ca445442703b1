// The leaderboard of a class, for a lab whose rubric has one.
#ifndef WARPREEL_GRADER_CLASS_LEADERBOARD_H
#define WARPREEL_GRADER_CLASS_LEADERBOARD_H

#include "grader/class/class.h"

#define LEADERBOARD_TABLE_FILE "leaderboard.csv"
#define LEADERBOARD_PAGE_FILE "leaderboard.html"

// What students are called. With nicknames, one who chose none has a pseudonym.
typedef enum { NAMING_NICKNAMES, NAMING_PSEUDONYMS, NAMING_NAMES } Naming;
#define NAMING_WORDS "nicknames|pseudonyms|names"

typedef struct {
    const Student *student; // NULL for the starter and the solution, which have no rank
    Phrase name;
    uint64_t figure;
    size_t rank; // from 1; equal figures share one, and the next are skipped
} BoardRow;

typedef struct {
    LIST(BoardRow) rows; // the best first
    size_t ranked;       // the rows that are students
    uint64_t starter;    // its figure, or 0 if it is not ranked
} Board;

// Sets the name and the figure of each student who is ranked. Call it once the roster is settled.
void leaderboard_enter_students(Class *class, Naming naming);
// Writes both files. If the lab has no leaderboard, removes those of an earlier run.
bool leaderboard_write(const Class *class, Naming naming, Error *error);
// How many times lower than the starter's the row's figure is; 0 if that is not known.
double board_gain(const Board *board, const BoardRow *row);

// leaderboard_page.c
bool leaderboard_write_page(const Class *class, const Board *board, Error *error);

#endif
