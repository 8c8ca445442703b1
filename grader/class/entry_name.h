// Parses the name of a file or folder at the top of a download, to find who submitted it.
#ifndef WARPREEL_GRADER_CLASS_ENTRY_NAME_H
#define WARPREEL_GRADER_CLASS_ENTRY_NAME_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE } CoursePlatform;

typedef struct {
    CoursePlatform platform;
    char *name, *id; // the id is empty for PLATFORM_NONE
} Submitter;

typedef struct {
    Submitter submitter;
    const char *file; // the student's name for the file; points into the entry's name; may be empty
    bool is_late;
    uint64_t attachment; // Canvas's number for the upload, which grows with time
} EntryName;

// If the name is in no platform's form, the submitter is the name without its extension. Canvas
// makes no folders, so a folder called team_1_2_final is not parsed as one of its names.
EntryName entry_name_parse(const char *entry, bool is_folder);
// Canvas renames a second upload of scan.cu to scan-1.cu. Returns "scan.cu"; the caller frees it.
char *original_file_name(const char *file);
bool submitters_are_equal(const Submitter *one, const Submitter *other);
// A name for the submitter's folders. The caller frees it.
char *submitter_key(const Submitter *submitter);
void submitter_free(Submitter *submitter);

#endif
