// A download of submissions, zipped or not, as a list of who sent what.
#ifndef WARPREEL_GRADER_CLASS_DOWNLOAD_H
#define WARPREEL_GRADER_CLASS_DOWNLOAD_H

#include "grader/class/class.h"

// A file or folder at the top of the download.
typedef struct {
    char *entry; // its name, as UTF-8
    char *path;
    // Why it, or a file in it, was not unpacked; `path` is then that file's name. Otherwise NULL.
    const char *skip_reason;
    EntryName parsed;
} DownloadEntry;

typedef LIST(DownloadEntry) DownloadEntries;

// An archive is unpacked into `scratch`. An entry that belongs to no student gets a note.
bool download_read(const char *submissions, const char *scratch, DownloadEntries *entries,
                   ClassNotes *notes, Error *error);
void download_entries_free(DownloadEntries *entries);

#endif
