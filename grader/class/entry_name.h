// What the name of a file or folder at the top of a download says about who sent it.
#ifndef WARPREEL_GRADER_CLASS_ENTRY_NAME_H
#define WARPREEL_GRADER_CLASS_ENTRY_NAME_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE } CoursePlatform;

typedef struct {
    CoursePlatform platform;
    char *name, *id; // the id is empty with no platform
} Submitter;

typedef struct {
    Submitter submitter;
    const char *file; // the student's own name for it, within the entry's; may be empty
    bool is_late;
    uint64_t attachment; // Canvas's number for the upload, which grows with time
} EntryName;

// With no platform's marks, the sender is the entry's name, less a file's ending. Canvas
// makes no folders, so team_1_2_final is only a folder's name.
EntryName entry_name_parse(const char *entry, bool is_folder);
// Canvas calls a second upload of scan.cu scan-1.cu. Gives "scan.cu", for the caller to free.
char *original_file_name(const char *file);
bool submitters_are_equal(const Submitter *one, const Submitter *other);
// A name for the sender's folders, which the caller frees.
char *submitter_key(const Submitter *submitter);
void submitter_free(Submitter *submitter);

#endif
