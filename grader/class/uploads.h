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
// The feedback on a submission for one reader, or if that is NULL for all who share it. It has the
// manual marks, and says so if the final mark is not its score. The caller frees it.
char *student_feedback(const Roster *roster, const Student *student, const Person *reader);
// Writes that into each feedback file.
bool feedback_write_files(const Roster *roster, Error *error);
// Packs the selected students' feedback, if the platform can take it. Removes any older archive.
bool feedback_archive_write(const Roster *roster, Uploads *uploads, Error *error);

#endif
