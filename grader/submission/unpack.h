// Reads untrusted zip, tar and 7z archives.
#ifndef WARPREEL_GRADER_SUBMISSION_UNPACK_H
#define WARPREEL_GRADER_SUBMISSION_UNPACK_H

#include "tracer/base/error.h"
#include "tracer/base/text.h"

#include <stdint.h>

// What may still be unpacked.
typedef struct {
    uint64_t bytes, files;
} UnpackQuota;

typedef struct {
    // `name` is UTF-8. If `skip_reason` is NULL, it is a relative path with no "." or ".." in it.
    // `bytes` is NULL for a folder.
    void (*on_entry)(void *context, const char *name, const Text *bytes, const char *skip_reason);
    void *context;
} UnpackCallback;

// Decides by the file's extension.
bool unpack_is_archive(const char *path);
// Calls back for each entry, except hidden ones such as .git and __MACOSX. Returns false if the
// archive is damaged or exceeds the quota.
bool unpack(const char *path, UnpackCallback callback, UnpackQuota *quota, Error *error);

#endif
