// Folders of build products, kept between runs in $XDG_CACHE_HOME/warpreel.
//
// A key stands for a recipe. The file KEY.inputs lists what the recipe read last time, and the
// entry's folder is named for the key and for the contents of those files. An entry is built
// under another name and never changes once it is renamed, so concurrent runs need no lock.
#ifndef WARPREEL_COMPILE_CACHE_H
#define WARPREEL_COMPILE_CACHE_H

#include "tracer/platform/command.h"

#include <time.h>

typedef struct {
    const char *root;
    uint64_t key;
    const Words *search; // folders where a new file would hide an input of the same name
    char *folder;        // set by cache_find or cache_begin, and changed by cache_commit
    struct timespec begun;
} CacheEntry;

// Makes the cache's folder if need be. The caller frees the path.
char *cache_root(Error *error);
bool cache_find(CacheEntry *entry);
// Makes an empty folder to build in. Follow it with cache_commit or cache_abandon.
bool cache_begin(CacheEntry *entry, Error *error);
bool cache_commit(CacheEntry *entry, const Words *inputs, Error *error);
void cache_abandon(CacheEntry *entry);
// Removes the entries used longest ago until `limit` bytes remain. It spares any used in the last
// `spared_seconds`, which another run may be about to start.
void cache_trim(const char *root, uint64_t limit, time_t spared_seconds);

// Files in an entry's folder. Reading appends, and gives false when there is no such file.
bool cache_read(const char *folder, const char *name, Text *text);
bool cache_write(const char *folder, const char *name, const Text *text, Error *error);
// Removes a file or folder inside `folder`, if it is there.
void cache_remove(const char *folder, const char *name);

#endif
