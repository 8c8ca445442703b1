// A grade as text for the student, and in the formats that programs and course platforms read.
#ifndef WARPREEL_GRADER_RESULTS_RESULTS_H
#define WARPREEL_GRADER_RESULTS_RESULTS_H

#include "grader/grade/grade.h"

#include <jansson.h>

typedef enum {
    RESULT_TEXT,
    RESULT_JSON,
    RESULT_JUNIT,
    RESULT_GRADESCOPE,
    RESULT_AUTOLAB,
    RESULT_PRAIRIELEARN,
    RESULT_FORMAT_COUNT
} ResultFormat;

#define FEEDBACK_FILE "feedback.txt"
#define FAILURE_REEL_FILE "failure.reel"
#define FAILURE_PAGE_FILE "failure.html"

typedef struct {
    const char *name;     // for `grade --format`
    bool is_for_platform; // a course platform reads it, so the submission is someone else's
    void (*print)(FILE *out, const Grade *grade);
} ResultFormatInfo;

extern const ResultFormatInfo RESULT_FORMATS[RESULT_FORMAT_COUNT];

// What RESULT_JSON prints. The caller drops the reference.
json_t *results_json(const Grade *grade);

// results_text.c
void results_print_text(FILE *out, const Grade *grade);
// A line for each mark that blames a source line, as a compiler would write it.
void results_print_problems(FILE *out, const Grade *grade);
// The whole text, or one mark's part of it. The caller frees the string.
char *results_text(const Grade *grade);
char *results_text_of_mark(const Grade *grade, const Mark *mark);
typedef struct {
    double score; // below 0 if there is none to show
    bool is_pending;
} ManualMark;

// `text` is from results_text, for a grade of `score`. Returns it with the manual criteria filled
// in from `marks`, which is indexed by criterion. The caller frees the string.
char *results_text_with_marks(const Lab *lab, const char *text, double score,
                              const ManualMark *marks);
// Likewise for work whose score is not the student's mark. That is `mark`, such as "0 / 100".
char *results_text_with_final_mark(const char *text, const char *mark, bool is_ranked);
// Likewise with the name that the leaderboard shows, in place of any nickname.
char *results_text_with_board_name(const char *text, const char *name);
// "7.5", or "?" if it is pending; and "10", or "+10" for a bonus.
Phrase mark_score_text(const Mark *mark);
Phrase mark_points_text(const Mark *mark);
// The points, with any bonus, that a person has yet to mark; and a sentence on them, or "".
double results_pending_points(const Grade *grade);
Phrase results_pending_text(const Grade *grade);
// A sentence on its entry for the leaderboard, after a space; or "" if the lab has none.
Phrase results_ranking_text(const Grade *grade, bool shows_nickname);
// Returns NULL if the mark has none. The first mark carries the text of a rejection.
const char *mark_feedback(const Grade *grade, const Mark *mark);
// Writes FEEDBACK_FILE in the folder.
bool results_save_text(const Grade *grade, const char *folder, Error *error);
// A criterion is hidden if all its cases are.
bool mark_is_hidden(const Grade *grade, const Mark *mark);

// results_junit.c
void results_print_junit(FILE *out, const Grade *grade);

#endif
