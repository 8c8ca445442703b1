#include "grader/submission/unpack.h"

#include "tracer/base/alloc.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/numbers.h"

#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16 };

bool unpack_is_archive(const char *path) {
    static const char *const ENDINGS[] = {"*.zip",    "*.tar",     "*.tar.gz", "*.tgz",
                                          "*.tar.xz", "*.tar.bz2", "*.7z"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (fnmatch(ENDINGS[i], path, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

typedef enum { ARCHIVE_PATH_PLAIN, ARCHIVE_PATH_HIDDEN, ARCHIVE_PATH_ESCAPES } ArchivePathKind;

// Old Windows tools write backslashes, and the system's own encoding.
static ArchivePathKind normalize_path(const char *raw, Text *name) {
    char *copy = encoding_to_utf8(raw, strlen(raw)), *rest = copy;
    bool is_absolute = *copy == '/' || *copy == '\\', escapes = is_absolute, is_hidden = false;
    for (const char *part; (part = strsep(&rest, "/\\"));) {
        if (!*part || strcmp(part, ".") == 0)
            continue;
        escapes |= strcmp(part, "..") == 0;
        is_hidden |= *part == '.' || strcmp(part, "__MACOSX") == 0;
        text_print(name, "%s%s", name->length || is_absolute ? "/" : "", part);
    }
    free(copy);
    return escapes                      ? ARCHIVE_PATH_ESCAPES
           : is_hidden || !name->length ? ARCHIVE_PATH_HIDDEN
                                        : ARCHIVE_PATH_PLAIN;
}

// The sizes that an archive states are not trusted. Returns why the entry is skipped, or NULL.
static const char *read_bytes(struct archive *archive, Text *bytes) {
    char buffer[BUFFER_BYTES];
    while (bytes->length <= LIMIT_UNPACKED_FILE_BYTES) {
        la_ssize_t got = archive_read_data(archive, buffer, sizeof buffer);
        if (got <= 0)
            return got == 0 ? NULL : "it is damaged, or needs a password";
        text_add(bytes, buffer, (size_t)got);
    }
    return "it is larger than the limit for a file";
}

// Returns false once the quota is used up.
static bool read_entry(struct archive *archive, struct archive_entry *entry,
                       UnpackCallback callback, UnpackQuota *quota) {
    const char *raw = archive_entry_pathname(entry), *skip_reason = NULL;
    Text name = {0}, bytes = {0};
    ArchivePathKind kind = normalize_path(raw ? raw : "unreadable name", &name);
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    if (kind == ARCHIVE_PATH_ESCAPES)
        skip_reason = "its name leads out of its folder";
    else if (!is_folder &&
             (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)))
        skip_reason = "it is a link or a device";
    else if (!is_folder)
        skip_reason = read_bytes(archive, &bytes);
    uint64_t files = kind != ARCHIVE_PATH_HIDDEN;
    bool fits = files <= quota->files && bytes.length <= quota->bytes;
    quota->bytes -= smaller(bytes.length, quota->bytes);
    quota->files -= smaller(files, quota->files);
    if (fits && kind != ARCHIVE_PATH_HIDDEN)
        callback.on_entry(callback.context, text_string(&name), is_folder ? NULL : &bytes,
                          skip_reason);
    text_free(&name);
    text_free(&bytes);
    return fits;
}

static bool read_entries(struct archive *archive, const char *path, UnpackCallback callback,
                         UnpackQuota *quota, Error *error) {
    int status = archive_read_open_filename(archive, path, BUFFER_BYTES);
    for (struct archive_entry *entry; status == ARCHIVE_OK || status == ARCHIVE_WARN;) {
        status = archive_read_next_header(archive, &entry);
        bool is_read = status == ARCHIVE_OK || status == ARCHIVE_WARN;
        if (is_read && !read_entry(archive, entry, callback, quota))
            return error_set(error, "it unpacks to more bytes or files than the limit");
    }
    const char *cause = archive_error_string(archive);
    return status == ARCHIVE_EOF || error_set(error, "it is not an archive, or it is damaged (%s)",
                                              cause ? cause : "cut short");
}

bool unpack(const char *path, UnpackCallback callback, UnpackQuota *quota, Error *error) {
    // libarchive converts names to the locale's encoding, and returns NULL if that fails.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    struct archive *archive = alloc_or_exit(archive_read_new());
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    bool is_whole = read_entries(archive, path, callback, quota, error);
    archive_read_free(archive);
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return is_whole;
}
