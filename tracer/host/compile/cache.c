// The compile cache: finding, adding and evicting entries.
#include "tracer/host/compile/cache.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNFINISHED "building-"
enum { ABANDONED_SECONDS = 24 * 60 * 60, BLOCK_BYTES = 512 };

static bool make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    return access(path, W_OK | X_OK) == 0;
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

char *cache_root(Error *error) {
    const char *base = absolute_setting("XDG_CACHE_HOME"), *home = absolute_setting("HOME");
    if (base || home) {
        char *root = text_format("%s%s/warpreel", base ? base : home, base ? "" : "/.cache");
        if (make_folders(root))
            return root;
        free(root);
    }
    const char *temporary = absolute_setting("TMPDIR");
    char *root = text_format("%s/warpreel-cache-%u", temporary ? temporary : "/tmp", geteuid());
    if (make_folders(root) && is_private(root))
        return root;
    error_set(error,
              "there is nowhere to keep compiled programs (%s is not usable); set XDG_CACHE_HOME "
              "to a folder that you can write to",
              root);
    free(root);
    return NULL;
}

bool cache_read(const char *folder, const char *name, Text *text) {
    char *path = text_format("%s/%s", folder, name);
    Error ignored;
    bool found = file_read(path, LIMIT_CACHE_BYTES, text, &ignored);
    free(path);
    return found;
}

bool cache_write(const char *folder, const char *name, const Text *text, Error *error) {
    char *path = text_format("%s/%s", folder, name);
    bool written = file_write(path, text_string(text), text->length, error);
    free(path);
    return written;
}

void cache_remove(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    folder_remove(path);
    free(path);
}

static uint64_t hash_input(uint64_t hash, const char *path, const Words *search) {
    Text contents = {0};
    Error ignored;
    hash = hash_bytes(hash, path, strlen(path));
    hash = hash_word(hash, file_read(path, LIMIT_CACHE_BYTES, &contents, &ignored));
    hash = hash_word(hash_bytes(hash, text_string(&contents), contents.length), contents.length);
    text_free(&contents);
    for (size_t i = 0; search && i < search->count; i++) {
        char *rival = text_format("%s/%s", search->items[i], file_base_name(path));
        struct stat status;
        hash = hash_word(hash, stat(rival, &status) == 0 && S_ISREG(status.st_mode));
        free(rival);
    }
    return hash;
}

// `list` holds paths, each ended by a NUL.
static char *folder_for(const CacheEntry *entry, const Text *list, uint64_t salt) {
    uint64_t stamp = salt;
    for (size_t at = 0; at < list->length; at += strlen(list->bytes + at) + 1)
        stamp = hash_input(stamp, list->bytes + at, entry->search);
    return text_format("%s/%016" PRIx64 "-%016" PRIx64, entry->root, entry->key, stamp);
}

static char *list_path(const CacheEntry *entry) {
    return text_format("%s/%016" PRIx64 ".inputs", entry->root, entry->key);
}

static bool mark_used(const char *path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool cache_find(CacheEntry *entry) {
    char *path = list_path(entry);
    Text list = {0};
    Error ignored;
    bool found = file_read(path, LIMIT_CACHE_BYTES, &list, &ignored) && mark_used(path);
    char *folder = found ? folder_for(entry, &list, 0) : NULL;
    found = found && mark_used(folder);
    if (found)
        entry->folder = folder;
    else
        free(folder);
    text_free(&list);
    free(path);
    return found;
}

bool cache_begin(CacheEntry *entry, Error *error) {
    entry->folder = text_format("%s/" UNFINISHED "XXXXXX", entry->root);
    struct stat status;
    if (!mkdtemp(entry->folder) || stat(entry->folder, &status) != 0)
        return error_set(error, "cannot make a folder in %s: %s", entry->root, strerror(errno));
    entry->begun = status.st_mtim;
    return true;
}

static bool is_later(struct timespec first, struct timespec second) {
    return first.tv_sec != second.tv_sec ? first.tv_sec > second.tv_sec
                                         : first.tv_nsec > second.tv_nsec;
}

static bool changed_since(const Words *inputs, struct timespec time) {
    for (size_t i = 0; i < inputs->count; i++) {
        struct stat status;
        if (stat(inputs->items[i], &status) != 0 || is_later(status.st_ctim, time))
            return true;
    }
    return false;
}

static bool publish(CacheEntry *entry, char *folder, Error *error) {
    bool renamed = rename(entry->folder, folder) == 0;
    if (!renamed && errno != ENOTEMPTY && errno != EEXIST) {
        error_set(error, "cannot make %s: %s", folder, strerror(errno));
        free(folder);
        return false;
    }
    if (!renamed) // another run built the same thing first
        folder_remove(entry->folder);
    free(entry->folder);
    entry->folder = folder;
    mark_used(folder);
    return true;
}

bool cache_commit(CacheEntry *entry, const Words *inputs, Error *error) {
    Text list = {0};
    for (size_t i = 0; i < inputs->count; i++)
        text_add(&list, inputs->items[i], strlen(inputs->items[i]) + 1);
    char *folder = folder_for(entry, &list, 0);
    // A file saved while the compiler ran may not be what it read: use a name that none will find.
    if (changed_since(inputs, entry->begun)) {
        free(folder);
        folder = folder_for(entry, &list, hash_bytes(1, entry->folder, strlen(entry->folder)));
    }
    char *path = list_path(entry);
    bool done =
        publish(entry, folder, error) && file_write(path, text_string(&list), list.length, error);
    free(path);
    text_free(&list);
    return done;
}

void cache_abandon(CacheEntry *entry) {
    if (entry->folder && text_starts_with(file_base_name(entry->folder), UNFINISHED))
        folder_remove(entry->folder);
    free(entry->folder);
    entry->folder = NULL;
}

typedef struct {
    char *name;
    time_t used;
    uint64_t bytes;
} Item;

// The space taken by the files directly in a folder; 0 for what is no folder.
static uint64_t bytes_within(int parent, const char *name) {
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return 0;
    uint64_t bytes = 0;
    struct stat status;
    for (struct dirent *file; (file = readdir(folder));)
        if (fstatat(descriptor, file->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            bytes += (uint64_t)status.st_blocks * BLOCK_BYTES;
    closedir(folder);
    return bytes;
}

static int newest_first(const void *first, const void *second) {
    time_t left = ((const Item *)first)->used, right = ((const Item *)second)->used;
    return (left < right) - (left > right);
}

// Takes the name away in one step, so that nobody finds half an entry.
static void evict(const char *root, const char *name) {
    char *path = text_format("%s/%s", root, name);
    char *doomed = text_format("%s/" UNFINISHED "evicted-%ld", root, (long)getpid());
    if (rename(path, doomed) == 0)
        folder_remove(doomed);
    free(doomed);
    free(path);
}

static bool is_ours(const char *name) {
    return text_starts_with(name, UNFINISHED) || strspn(name, "0123456789abcdef") == 16;
}

void cache_trim(const char *root, uint64_t limit, time_t spared_seconds) {
    DIR *folder = opendir(root);
    if (!folder)
        return;
    LIST(Item) items = {0};
    struct stat status;
    for (struct dirent *file; (file = readdir(folder));)
        if (is_ours(file->d_name) && fstatat(dirfd(folder), file->d_name, &status, 0) == 0)
            *LIST_ADD(items) = (Item){alloc_string(file->d_name), status.st_mtime,
                                      (uint64_t)status.st_blocks * BLOCK_BYTES +
                                          bytes_within(dirfd(folder), file->d_name)};
    closedir(folder);
    if (items.count)
        qsort(items.items, items.count, sizeof(Item), newest_first);
    uint64_t total = 0;
    time_t now = time(NULL);
    for (size_t i = 0; i < items.count; i++) {
        Item *item = &items.items[i];
        total += item->bytes;
        if (text_starts_with(item->name, UNFINISHED)
                ? now - item->used > ABANDONED_SECONDS
                : total > limit && now - item->used >= spared_seconds)
            evict(root, item->name);
        free(item->name);
    }
    free(items.items);
}
