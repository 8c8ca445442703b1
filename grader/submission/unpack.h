// Reads zip, tar and 7z archives that nobody has vouched for.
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
    // `name` is UTF-8. Unless the entry is refused, it is relative and has no "." or ".." in it;
    // otherwise `skip_reason` says why. `bytes` is NULL for a folder.
    void (*on_entry)(void *context, const char *name, const Text *bytes, const char *skip_reason);
    void *context;
} UnpackCallback;

// By its ending.
bool unpack_is_archive(const char *path);
// Gives each entry to the unpacker, but for those that systems hide: .git,
// __MACOSX and the like. False if the archive is damaged or passes the allowance.
bool unpack(const char *path, UnpackCallback callback, UnpackQuota *quota, Error *error);

#endif
