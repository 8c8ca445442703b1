// A grade as text for the student, and in the formats that programs and course platforms read.
#ifndef WARPREEL_GRADER_RESULTS_RESULTS_H
#define WARPREEL_GRADER_RESULTS_RESULTS_H

#include "grader/grade/grade.h"

#include <jansson.h>

// In the order of RESULT_FORMAT_NAMES.
typedef enum {
    RESULT_TEXT,
    RESULT_JSON,
    RESULT_JUNIT,
    RESULT_GRADESCOPE,
    RESULT_AUTOLAB,
    RESULT_PRAIRIELEARN
} ResultFormat;

#define FEEDBACK_FILE "feedback.txt"
#define FAILURE_REEL_FILE "failure.reel"
#define RESULT_FORMAT_NAMES "text|json|junit|gradescope|autolab|prairielearn"

static inline bool result_is_for_platform(ResultFormat format) {
    return format >= RESULT_GRADESCOPE;
}

void results_print(FILE *out, const Grade *grade, ResultFormat format);
// What RESULT_JSON prints. The caller drops the reference.
json_t *results_json(const Grade *grade);

// results_text.c
void results_print_text(FILE *out, const Grade *grade);
// The whole text, or one mark's part of it. The caller frees the string.
char *results_text(const Grade *grade);
char *results_text_of_mark(const Grade *grade, const Mark *mark);
// Returns NULL if the mark has none. The first mark carries the text of a rejection.
const char *mark_feedback(const Grade *grade, const Mark *mark);
// Writes FEEDBACK_FILE in the folder.
bool results_save_text(const Grade *grade, const char *folder, Error *error);
// A criterion is hidden if all its cases are.
bool mark_is_hidden(const Grade *grade, const Mark *mark);

// results_junit.c
void results_print_junit(FILE *out, const Grade *grade);

#endif
