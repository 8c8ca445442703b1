#include "tracer/host/compile/cache_root.h"

#include "tracer/base/bounds.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { ABANDONED_SECONDS = 24 * 60 * 60, BLOCK_BYTES = 512, KEY_DIGITS = 16 };
// An entry that was used this recently stays: another run may be about to start its program.
enum { SPARED_SECONDS = 10 * 60 };
// On average, a trim measures no more than this many entries.
enum { MEASURED_PER_TRIM = 64 };

static int make_private_folder(const char *path) {
    if (mkdir(path, S_IRWXU) == 0)
        return 0;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    return path_is_folder(path) ? 0 : cause;
}

// Returns 0, or the errno value that says why the folder cannot be used.
static int make_folders(char *path) {
    int cause = 0;
    for (char *slash = path; !cause && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        cause = make_private_folder(path);
        *slash = '/';
    }
    cause = cause ? cause : make_private_folder(path);
    return cause || access(path, W_OK | X_OK) == 0 ? cause : errno;
}

// Programs are run from the cache, so a folder in a shared place must be ours alone.
static bool is_private(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static const char *absolute_setting(const char *name) {
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

// Takes `root`, and returns it if it is usable. If not, adds the reason to `reasons`.
static char *try_root(char *root, bool is_in_shared_place, Text *reasons) {
    int cause = make_folders(root);
    if (!cause && (!is_in_shared_place || is_private(root)))
        return root;
    text_print(reasons, "%s%s: %s", reasons->length ? "; " : "", root,
               cause ? strerror(cause) : "other users can write there");
    free(root);
    return NULL;
}

char *cache_root(Error *error) {
    const char *base = absolute_setting("XDG_CACHE_HOME"), *home = absolute_setting("HOME");
    const char *temporary = absolute_setting("TMPDIR");
    Text reasons = {0};
    char *root = NULL;
    if (base || home)
        root = try_root(text_format("%s%s/warpreel", base ? base : home, base ? "" : "/.cache"),
                        false, &reasons);
    if (!root)
        root =
            try_root(text_format("%s/warpreel-cache-%u", temporary ? temporary : "/tmp", geteuid()),
                     true, &reasons);
    if (!root)
        error_set(error,
                  "there is nowhere to keep compiled programs (%s); set XDG_CACHE_HOME to a folder "
                  "that you can write to",
                  text_string(&reasons));
    text_free(&reasons);
    return root;
}

static bool is_entry_name(const char *name) {
    return text_starts_with(name, CACHE_UNFINISHED) ||
           strspn(name, "0123456789abcdef") == KEY_DIGITS;
}

bool cache_root_holds(const char *root, const char *path) {
    return text_starts_with(path, root) && path[strlen(root)] == '/' &&
           is_entry_name(path + strlen(root) + 1);
}

void cache_root_evict(const char *root, const char *name) {
    char *path = text_format("%s/%s", root, name);
    char *doomed = text_format("%s/" CACHE_UNFINISHED "evicted-%ld", root, (long)getpid());
    if (rename(path, doomed) == 0)
        folder_remove(doomed);
    free(doomed);
    free(path);
}

typedef struct {
    const char *name;
    time_t used;
    uint64_t bytes;
} CacheUsage;

// Counts a file, or a folder and all that is in it.
static CacheUsage measure(const char *parent, const char *name) {
    char *path = text_format("%s/%s", parent, name);
    struct stat status = {0};
    StringList inner =
        lstat(path, &status) == 0 && S_ISDIR(status.st_mode) ? folder_list(path) : (StringList){0};
    CacheUsage usage = {name, status.st_mtime, (uint64_t)status.st_blocks * BLOCK_BYTES};
    for (size_t i = 0; i < inner.count; i++)
        usage.bytes += measure(path, inner.items[i]).bytes;
    strings_free(&inner);
    free(path);
    return usage;
}

static int newest_first(const void *first, const void *second) {
    time_t left = ((const CacheUsage *)first)->used, right = ((const CacheUsage *)second)->used;
    return (left < right) - (left > right);
}

static void evict_oldest(const char *root, const StringList *names) {
    LIST(CacheUsage) entries = {0};
    for (size_t i = 0; i < names->count; i++)
        if (is_entry_name(names->items[i]))
            *LIST_ADD(entries) = measure(root, names->items[i]);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(CacheUsage), newest_first);
    uint64_t total = 0;
    time_t now = time(NULL);
    for (size_t i = 0; i < entries.count; i++) {
        const CacheUsage *entry = &entries.items[i];
        total += entry->bytes;
        if (text_starts_with(entry->name, CACHE_UNFINISHED)
                ? entry->used && now - entry->used > ABANDONED_SECONDS
                : total > LIMIT_CACHE_BYTES && now - entry->used >= SPARED_SECONDS)
            cache_root_evict(root, entry->name);
    }
    free(entries.items);
}

// A builder makes its lock file just before it takes the lock, so a new file proves nothing.
static bool has_lost_its_builder(const char *root, const char *name) {
    enum { SETTLED_SECONDS = 2 };
    char *path = text_format("%s/%s/" CACHE_BUILD_LOCK, root, name);
    int lock = open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    free(path);
    if (lock < 0)
        return false;
    struct stat status;
    bool is_lost = fstat(lock, &status) == 0 && time(NULL) - status.st_mtime >= SETTLED_SECONDS &&
                   flock(lock, LOCK_EX | LOCK_NB) == 0;
    close(lock);
    return is_lost;
}

// Measuring thousands of entries takes as long as a compile, so a large cache is trimmed less
// often.
void cache_root_trim(const char *root) {
    StringList names = folder_list(root);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], CACHE_UNFINISHED) &&
            has_lost_its_builder(root, names.items[i]))
            cache_root_evict(root, names.items[i]);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (hash_word(0, (uint64_t)now.tv_nsec) % (1 + names.count / MEASURED_PER_TRIM) == 0)
        evict_oldest(root, &names);
    strings_free(&names);
}

// Some file systems report no sizes, or no count of files.
bool cache_has_room(const char *folder, uint64_t bytes) {
    enum { FILES_PER_BUILD = 32 };
    struct statvfs system;
    if (statvfs(folder, &system) != 0 || system.f_blocks == 0)
        return true;
    uint64_t blocks = geteuid() == 0 ? system.f_bfree : system.f_bavail;
    return blocks * system.f_frsize >= bytes &&
           (system.f_files == 0 || system.f_ffree >= FILES_PER_BUILD);
}

bool cache_mentions_no_room(const char *messages) {
    return strstr(messages, strerror(ENOSPC)) || strstr(messages, strerror(EDQUOT));
}

// A compiler deletes its partial output, so some room is free again by now. And a program's own
// #error can quote any words. So the messages and the file system are both asked.
bool cache_explain_if_full(const char *root, const char *messages, Error *error) {
    const uint64_t small_build = MIB(8), large_build = MIB(256);
    bool is_over_quota =
        strstr(messages, strerror(EDQUOT)) || strstr(error->message, strerror(EDQUOT));
    bool is_reported = cache_mentions_no_room(messages) || cache_mentions_no_room(error->message);
    if (!is_over_quota && cache_has_room(root, is_reported ? large_build : small_build))
        return false;
    error_set(error,
              "the cache folder %s is full (%s). Free some space there, or set XDG_CACHE_HOME to a "
              "folder that has room. The cache itself can safely be deleted",
              root, strerror(is_over_quota ? EDQUOT : ENOSPC));
    return true;
}
