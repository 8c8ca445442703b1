// Reads zip, tar and 7z archives that nobody has vouched for.
#ifndef WARPREEL_GRADER_SUBMISSION_UNPACK_H
#define WARPREEL_GRADER_SUBMISSION_UNPACK_H

#include "tracer/base/error.h"
#include "tracer/base/text.h"

#include <stdint.h>

// What may still be unpacked.
typedef struct {
    uint64_t bytes, files;
} Allowance;

typedef struct {
    // `name` is UTF-8. Unless the entry is refused, it is relative and has no "." or ".." in it;
    // otherwise `refusal` says why. `bytes` is NULL for a folder.
    void (*take)(void *context, const char *name, const Text *bytes, const char *refusal);
    void *context;
} Unpacker;

// By its ending.
bool unpack_knows(const char *path);
// Gives each entry to the unpacker, but for those that systems hide: .git,
// __MACOSX and the like. False if the archive is damaged or passes the allowance.
bool unpack(const char *path, Unpacker unpacker, Allowance *allowance, Error *error);

#endif
