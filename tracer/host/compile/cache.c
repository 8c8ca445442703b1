#include "tracer/host/compile/cache.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"
#include "tracer/host/compile/cache_root.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

// The dot keeps it out of folder_list, and so out of its own sum.
#define CHECKSUM_FILE ".checksum"

bool cache_read(const char *folder, const char *name, Text *text) {
    Error ignored;
    return folder_has(folder, name) && folder_read(folder, name, LIMIT_CACHE_BYTES, text, &ignored);
}

bool cache_write(const char *folder, const char *name, const Text *text, Error *error) {
    return folder_write(folder, name, text_string(text), text->length, error);
}

void cache_remove(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    folder_remove(path);
    free(path);
}

static bool copy_contents(int from, int to) {
    char piece[1 << 16];
    ssize_t size = 0;
    while ((size = read(from, piece, sizeof piece)) > 0)
        if (write(to, piece, (size_t)size) != size)
            return false;
    return size == 0;
}

bool cache_copy(const char *folder, const char *name, const char *destination) {
    char *source = text_format("%s/%s", folder, name);
    char *copy = text_format("%s/%s", destination, name);
    struct stat status;
    int from = open(source, O_RDONLY | O_CLOEXEC);
    int to = from >= 0 && fstat(from, &status) == 0
                 ? open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR)
                 : -1;
    bool copied = to >= 0 && copy_contents(from, to) &&
                  fchmod(to, S_IRUSR | S_IRGRP | S_IROTH | (status.st_mode & S_IXUSR)) == 0;
    if (to >= 0 && (close(to) != 0 || !copied)) {
        unlink(copy);
        copied = false;
    }
    if (from >= 0)
        close(from);
    free(copy);
    free(source);
    return copied;
}

typedef uint64_t HashFunction(uint64_t hash, const void *bytes, size_t size);

// Enough to notice damage, and faster than hash_bytes on megabytes of precompiled headers.
static uint64_t hash_by_crc(uint64_t hash, const void *bytes, size_t size) {
    return hash_word(hash_word(hash, size), crc32_z(0, bytes, size));
}

// Folds in what is at `path`: nothing, a folder, or a file with its contents and whether it runs.
static uint64_t hash_state(uint64_t hash, const char *path, HashFunction *function) {
    struct stat status;
    if (stat(path, &status) != 0)
        return hash_word(hash, 0);
    hash = hash_word(hash, status.st_mode & (S_IFMT | S_IXUSR));
    int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return hash;
    char piece[1 << 16];
    for (ssize_t size; (size = read(file, piece, sizeof piece)) > 0;)
        hash = function(hash, piece, (size_t)size);
    close(file);
    return hash;
}

static uint64_t checksum_of(uint64_t key, const char *folder) {
    StringList names = folder_list(folder);
    uint64_t checksum = strings_hash(key, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *path = text_format("%s/%s", folder, names.items[i]);
        checksum = hash_state(checksum, path, hash_by_crc);
        free(path);
    }
    strings_free(&names);
    return checksum;
}

// Sets the entry's checksum if `folder` is undamaged.
static bool verify(CacheEntry *entry, const char *folder) {
    Text stored = {0};
    uint64_t checksum = 0;
    bool is_intact = cache_read(folder, CHECKSUM_FILE, &stored) && stored.length == sizeof checksum;
    if (is_intact) {
        checksum = checksum_of(entry->key, folder);
        is_intact = memcmp(stored.bytes, &checksum, sizeof checksum) == 0;
    }
    if (is_intact)
        entry->checksum = checksum;
    text_free(&stored);
    return is_intact;
}

// `list` holds paths, each ended by a NUL. It needs no checksum: a damaged list names no folder.
static char *folder_for(const CacheEntry *entry, const Text *list) {
    uint64_t stamp = hash_bytes(0, text_string(list), list->length);
    for (size_t start = 0; start < list->length; start += strlen(list->bytes + start) + 1)
        stamp = hash_state(stamp, list->bytes + start, hash_bytes);
    return text_format("%s/%016" PRIx64 "-%016" PRIx64, entry->root, entry->key, stamp);
}

static char *list_path(const CacheEntry *entry) {
    return text_format("%s/%016" PRIx64 ".inputs", entry->root, entry->key);
}

static bool mark_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool cache_find(CacheEntry *entry) {
    assert(!entry->folder);
    char *path = list_path(entry);
    Text list = {0};
    bool found = cache_read(entry->root, file_base_name(path), &list) && mark_used(path);
    char *folder = found ? folder_for(entry, &list) : NULL;
    found = found && mark_used(folder) && verify(entry, folder);
    if (found)
        entry->folder = folder;
    else
        free(folder);
    text_free(&list);
    free(path);
    return found;
}

// Takes the path.
static int open_lock(char *path) {
    int lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(path);
    return lock;
}

// The other run may be suspended, so this one stops waiting after a few builds' time.
int cache_wait_for_turn(const CacheEntry *entry) {
    enum { TRIES = 400, PAUSE_MICROSECONDS = 20000 };
    int lock = open_lock(text_format("%s/%016" PRIx64 ".lock", entry->root, entry->key));
    for (int i = 0;
         lock >= 0 && i < TRIES && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
        usleep(PAUSE_MICROSECONDS);
    return lock;
}

bool cache_begin(CacheEntry *entry, Error *error) {
    assert(!entry->folder);
    entry->lock = -1;
    entry->folder = text_format("%s/" CACHE_UNFINISHED "XXXXXX", entry->root);
    struct stat status;
    if (!mkdtemp(entry->folder) || stat(entry->folder, &status) != 0)
        return error_set(error,
                         "cannot write in the cache folder %s (%s); set XDG_CACHE_HOME to a folder "
                         "that you can write to",
                         entry->root, strerror(errno));
    entry->begun = status.st_mtim;
    entry->lock = open_lock(text_format("%s/" CACHE_BUILD_LOCK, entry->folder));
    if (entry->lock >= 0)
        flock(entry->lock, LOCK_EX); // where locks do not work, none is taken as free either
    return true;
}

static bool is_unfinished(const CacheEntry *entry) {
    return entry->folder && text_starts_with(file_base_name(entry->folder), CACHE_UNFINISHED);
}

static bool is_later(struct timespec first, struct timespec second) {
    return first.tv_sec != second.tv_sec ? first.tv_sec > second.tv_sec
                                         : first.tv_nsec > second.tv_nsec;
}

static bool changed_since(const StringList *paths, bool must_exist, struct timespec time) {
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0
                ? must_exist
                : S_ISREG(status.st_mode) && is_later(status.st_ctim, time))
            return true;
    }
    return false;
}

// Takes `folder`. If that exists, either another run has built the same first, or it is damaged.
static bool publish(CacheEntry *entry, char *folder, Error *error) {
    bool is_published = rename(entry->folder, folder) == 0 || verify(entry, folder);
    if (!is_published) {
        cache_root_evict(entry->root, file_base_name(folder));
        int cause = rename(entry->folder, folder) == 0 ? 0 : errno;
        is_published = !cause || verify(entry, folder) ||
                       error_set(error, "cannot make %s: %s", folder, strerror(cause));
    }
    cache_abandon(entry);
    entry->folder = folder;
    mark_used(folder);
    return is_published;
}

static void add_paths(const StringList *paths, Text *list) {
    for (size_t i = 0; i < paths->count; i++)
        text_add(list, paths->items[i], strlen(paths->items[i]) + 1);
}

static bool write_list(const CacheEntry *entry, const Text *list, Error *error) {
    char *path = list_path(entry);
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        folder_remove(path);
    bool written = file_write(path, text_string(list), list->length, error);
    free(path);
    return written;
}

bool cache_commit(CacheEntry *entry, const CacheInputs *inputs, Error *error) {
    assert(is_unfinished(entry));
    Text list = {0};
    if (!inputs->is_volatile) {
        add_paths(&inputs->read, &list);
        add_paths(&inputs->probed, &list);
    }
    char *folder = folder_for(entry, &list);
    // A file that was saved during the build may not be what the compiler read.
    if (inputs->is_volatile || changed_since(&inputs->read, true, entry->begun) ||
        changed_since(&inputs->probed, false, entry->begun)) {
        char *unfindable = text_format("%s-%s", folder, strrchr(entry->folder, '-') + 1);
        free(folder);
        folder = unfindable;
    }
    entry->checksum = checksum_of(entry->key, entry->folder);
    bool done =
        folder_write(entry->folder, CHECKSUM_FILE, &entry->checksum, sizeof entry->checksum, error);
    if (done)
        done = publish(entry, folder, error) && write_list(entry, &list, error);
    else
        free(folder);
    text_free(&list);
    cache_root_trim(entry->root);
    return done;
}

void cache_abandon(CacheEntry *entry) {
    if (is_unfinished(entry)) {
        if (entry->lock >= 0)
            close(entry->lock);
        folder_remove(entry->folder);
    }
    free(entry->folder);
    entry->folder = NULL;
}

void cache_inputs_free(CacheInputs *inputs) {
    strings_free(&inputs->read);
    strings_free(&inputs->probed);
}
