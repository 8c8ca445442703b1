// The folder that holds the compile cache: where it is, whether it has room, and its size limit.
#ifndef WARPREEL_COMPILE_CACHE_ROOT_H
#define WARPREEL_COMPILE_CACHE_ROOT_H

#include "tracer/base/error.h"

#include <stdint.h>

// The start of the name of an entry that is still being built.
#define CACHE_UNFINISHED "building-"
// A file in such an entry. Its builder holds a lock on it, and loses the lock if it is killed.
#define CACHE_BUILD_LOCK ".lock"

// Returns $XDG_CACHE_HOME/warpreel or its like, made if need be. The caller frees the path.
char *cache_root(Error *error);
// Whether `path` is of a file in one of the cache's entries.
bool cache_root_holds(const char *root, const char *path);
// Removes an entry in one step, so that nobody finds half of it.
void cache_root_evict(const char *root, const char *name);
// Evicts what killed runs left unfinished. Then evicts the entries that were used longest ago,
// until the cache is within its limit.
void cache_root_trim(const char *root);

// Whether the file system of `folder` can take this many more bytes.
bool cache_has_room(const char *folder, uint64_t bytes);
// Whether these messages quote the system's words for a full disk or a used-up quota.
bool cache_mentions_no_room(const char *messages);
// For a build that has failed with these messages: if the cache is full, replaces the error with
// one that says so, and returns true.
bool cache_explain_if_full(const char *root, const char *messages, Error *error);

#endif
