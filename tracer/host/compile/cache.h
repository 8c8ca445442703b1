// Folders of build products, kept between runs.
//
// A key stands for a command. The file KEY.inputs lists the paths that the command depended on last
// time, and the entry's folder is named for the key and for the present state of those paths. So a
// stale entry is never found. An entry holds a checksum of its files, so a damaged one is never
// used. It is built under another name and never changes once it is renamed, so concurrent runs
// need no lock.
#ifndef WARPREEL_COMPILE_CACHE_H
#define WARPREEL_COMPILE_CACHE_H

#include "tracer/base/error.h"
#include "tracer/base/string_list.h"
#include "tracer/base/text.h"

#include <time.h>

typedef struct {
    const char *root;
    uint64_t key;
    char *folder;      // set by cache_find or cache_begin, and changed by cache_commit
    uint64_t checksum; // of its files; set by cache_find or cache_commit
    struct timespec begun;
    int lock; // on CACHE_BUILD_LOCK while the folder is unfinished, or -1 if there is no such file
} CacheEntry;

// What a build depended on.
typedef struct {
    StringList read;   // files that it read
    StringList probed; // paths, mostly absent, where a file that appears or goes would change it
    bool is_volatile;  // it depended on something else too, such as the time: never reuse it
} CacheInputs;

// Whether there is an entry that is up to date and undamaged.
bool cache_find(CacheEntry *entry);
// Waits, for a limited time, while another run builds the same key, so that the work is done once.
// Returns a descriptor to close after building, or -1. It only saves time.
int cache_wait_for_turn(const CacheEntry *entry);
// Makes an empty folder to build in. Follow it with cache_commit or cache_abandon.
bool cache_begin(CacheEntry *entry, Error *error);
bool cache_commit(CacheEntry *entry, const CacheInputs *inputs, Error *error);
// Removes the folder if it is unfinished, and frees its name.
void cache_abandon(CacheEntry *entry);
void cache_inputs_free(CacheInputs *inputs);

// Files in an entry's folder. Reading appends, and returns false when there is no such file.
bool cache_read(const char *folder, const char *name, Text *text);
bool cache_write(const char *folder, const char *name, const Text *text, Error *error);
// Copies a file into another folder, for all to read. Leaves no part of it there on failure.
bool cache_copy(const char *folder, const char *name, const char *destination);
// Removes a file or folder inside `folder`, if it is there.
void cache_remove(const char *folder, const char *name);

#endif
