#include "grader/submission/intake.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SENTENCES = 20 };

// A place in the student's folder, inside so many archives.
typedef struct {
    Handing *handing;
    const char *name;
    int depth;
} Place;

Handing handing_begin(const char *folder) {
    return (Handing){alloc_string(folder), .allowance = {LIMIT_STUDENT_BYTES, LIMIT_STUDENT_FILES}};
}

void handing_skip(Handing *handing, const char *name, const char *reason) {
    if (handing->skipped.count < MOST_SENTENCES)
        words_print(&handing->skipped, "%.200s was left out: %s.", name, reason);
    else if (handing->skipped.count == MOST_SENTENCES)
        words_add(&handing->skipped, "More files were left out.");
}

static void store(Place place, const Text *bytes);

static void take_entry(void *context, const char *name, const Text *bytes, const char *refusal) {
    const Place *archive = context;
    char *inner = text_format("%s/%s", archive->name, name);
    if (refusal)
        handing_skip(archive->handing, inner, refusal);
    else if (bytes)
        store((Place){archive->handing, inner, archive->depth + 1}, bytes);
    free(inner);
}

// The archive becomes a folder of the same name.
static void store_archive(Place place, const Text *bytes) {
    Handing *handing = place.handing;
    char *path = text_format("%s/.archive-%d", handing->folder, place.depth);
    Error error;
    if (place.depth >= LIMIT_ARCHIVE_DEPTH)
        handing_skip(handing, place.name, "it lies inside too many other archives");
    else if (!folder_write(handing->folder, file_base_name(path), bytes->bytes, bytes->length,
                           &error) ||
             !unpack(path, (Unpacker){take_entry, &place}, &handing->allowance, &error))
        handing_skip(handing, place.name, error.message);
    unlink(path);
    free(path);
}

// A second file of one name is kept too, so that neither is graded in silence.
static void store(Place place, const Text *bytes) {
    Handing *handing = place.handing;
    char *name = alloc_string(place.name);
    for (int copy = 2; folder_has(handing->folder, name); copy++) {
        free(name);
        name = text_format("copy %d/%s", copy, place.name);
    }
    Error ignored;
    if (unpack_knows(name))
        store_archive(place, bytes);
    else if (!folder_write(handing->folder, name, bytes->bytes, bytes->length, &ignored))
        handing_skip(handing, place.name, "no file of that name could be written");
    free(name);
}

static void take_file(Handing *handing, const char *path, const char *name, uint64_t size) {
    Allowance *allowance = &handing->allowance;
    Text bytes = {0};
    Error ignored;
    if (size > LIMIT_UNPACKED_FILE_BYTES) {
        handing_skip(handing, name, "it is larger than the limit for a file");
    } else if (size > allowance->bytes || allowance->files == 0) {
        handing_skip(handing, name, "the files before it use up the limit for a student");
    } else if (!file_read(path, size, &bytes, &ignored)) {
        handing_skip(handing, name, "it cannot be read");
    } else {
        allowance->bytes -= size;
        allowance->files--;
        store((Place){handing, name, 0}, &bytes);
    }
    text_free(&bytes);
}

static void take_folder(Handing *handing, const char *path, const char *name) {
    Words names = folder_list(path);
    for (size_t i = 0; i < names.count; i++) {
        char *inner_path = text_format("%s/%s", path, names.items[i]);
        char *readable = encoding_to_utf8(names.items[i], strlen(names.items[i]));
        char *inner = text_format("%s%s%s", name, *name ? "/" : "", readable);
        if (strcmp(readable, "__MACOSX") != 0 && *readable && *readable != '.')
            handing_take(handing, inner_path, inner);
        free(inner);
        free(readable);
        free(inner_path);
    }
    words_free(&names);
}

// A link could lead to a solution, or to a classmate's work.
void handing_take(Handing *handing, const char *path, const char *name) {
    struct stat status;
    if ((*name ? lstat : stat)(path, &status) != 0)
        handing_skip(handing, name, strerror(errno));
    else if (S_ISDIR(status.st_mode))
        take_folder(handing, path, name);
    else if (S_ISREG(status.st_mode))
        take_file(handing, path, name, (uint64_t)status.st_size);
    else
        handing_skip(handing, name, "it is a link or a device");
}

void handing_free(Handing *handing) {
    free(handing->folder);
    words_free(&handing->skipped);
}
