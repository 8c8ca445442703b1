// The files that an instructor uploads to the course platform.
#ifndef WARPREEL_GRADER_CLASS_UPLOADS_H
#define WARPREEL_GRADER_CLASS_UPLOADS_H

#include "grader/class/roster.h"

#define CHANGES_FILE "changes.csv"
#define FEEDBACK_ARCHIVE_FILE "feedback.zip"

typedef struct {
    size_t scores;            // rows that have this run's mark
    size_t comments;          // feedback cells that changed
    StringList score_changes; // a line for each score cell that changed
    size_t feedback_files;    // submissions in the archive
    bool lacks_feedback;      // --student kept a submission out of the archive
} Uploads;

// gradebook_fill.c: writes the gradebook, the list of its changed cells, and a copy of the export.
bool gradebook_fill(const Roster *roster, Uploads *uploads, Error *error);

// student_feedback.c
// Writes the manual criteria's marks into each feedback file. Call it before the next two.
bool feedback_add_manual_marks(const Roster *roster, Error *error);
// The submission's feedback, after `adjustment` if that is not empty. The caller frees it.
char *student_feedback(const Class *class, const Student *student, const char *adjustment);
// Packs the selected students' feedback, if the platform can take it. Removes any older archive.
bool feedback_archive_write(const Roster *roster, Uploads *uploads, Error *error);

#endif
