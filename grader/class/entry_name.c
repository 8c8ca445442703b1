// Canvas:  NAME[_LATE]_USER_ATTACHMENT_FILE, [LATE_]anon_ID_ATTACHMENT_FILE, NAME_USER_text.html
// Moodle:  Full Name_PARTICIPANT_assignsubmission_KIND[_FILE]
#include "grader/class/entry_name.h"

#include "tracer/base/alloc.h"
#include "tracer/base/text.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_KEY_NAME_BYTES = 100, MAX_ID_DIGITS = 20, MAX_COPY_DIGITS = 2 };

static const char DIGITS[] = "0123456789";

// If the text starts with "_DIGITS_", returns the second underscore; otherwise NULL.
static const char *after_number(const char *cursor) {
    size_t length = *cursor == '_' ? strspn(cursor + 1, DIGITS) : 0;
    return length > 0 && length <= MAX_ID_DIGITS && cursor[1 + length] == '_' ? cursor + 1 + length
                                                                              : NULL;
}

// The id lies between the underscores at `start` and `end`.
static Submitter make_submitter(CoursePlatform platform, const char *name, size_t length,
                                const char *start, const char *end) {
    return (Submitter){platform, alloc_substring(name, length),
                       alloc_substring(start + 1, (size_t)(end - start - 1))};
}

static bool read_moodle(const char *entry, EntryName *parsed) {
    static const char MARKER[] = "_assignsubmission_";
    for (const char *cursor = entry; (cursor = strchr(cursor, '_')); cursor++) {
        const char *end = after_number(cursor);
        if (!end || !text_starts_with(end, MARKER))
            continue;
        parsed->submitter =
            make_submitter(PLATFORM_MOODLE, entry, (size_t)(cursor - entry), cursor, end);
        end += strlen(MARKER);
        end += strcspn(end, "_");
        parsed->file = end + (*end == '_');
        return true;
    }
    return false;
}

// Parses what follows the student's id.
static bool read_upload(const char *cursor, EntryName *parsed) {
    const char *end = after_number(cursor);
    if (!end && strcmp(cursor, "_text.html") != 0 && strcmp(cursor, "_link.html") != 0)
        return false;
    parsed->attachment = end ? strtoull(cursor + 1, NULL, 10) : 0;
    parsed->file = (end ? end : cursor) + 1;
    return true;
}

static bool read_anonymous(const char *entry, EntryName *parsed) {
    bool is_late = strncasecmp(entry, "LATE_", strlen("LATE_")) == 0;
    const char *name = entry + (is_late ? strlen("LATE_") : 0);
    const char *end = text_starts_with(name, "anon_") ? strchr(name + strlen("anon_"), '_') : NULL;
    if (!end || strncasecmp(name, "anon_LATE_", strlen("anon_LATE_")) == 0 ||
        !read_upload(end, parsed))
        return false;
    parsed->submitter =
        make_submitter(PLATFORM_CANVAS, name, strlen("anon"), name + strlen("anon"), end);
    parsed->is_late = is_late;
    return true;
}

// Uses the first pair of numbers, because the file's own name may start with another pair.
static bool read_canvas(const char *entry, EntryName *parsed) {
    const size_t late = strlen("_LATE");
    for (const char *cursor = entry; (cursor = strchr(cursor, '_')); cursor++) {
        const char *end = after_number(cursor);
        if (!end || !read_upload(end, parsed))
            continue;
        size_t length = (size_t)(cursor - entry);
        parsed->is_late = length >= late && strncasecmp(cursor - late, "_LATE", late) == 0;
        parsed->submitter = make_submitter(PLATFORM_CANVAS, entry,
                                           length - (parsed->is_late ? late : 0), cursor, end);
        return true;
    }
    return false;
}

static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name), tar = strlen(".tar");
    return length > tar && strncmp(name + length - tar, ".tar", tar) == 0 ? length - tar : length;
}

EntryName entry_name_parse(const char *entry, bool is_folder) {
    EntryName parsed = {.file = is_folder ? "" : entry};
    if (read_moodle(entry, &parsed) ||
        (!is_folder && (read_anonymous(entry, &parsed) || read_canvas(entry, &parsed))))
        return parsed;
    parsed.submitter = (Submitter){
        PLATFORM_NONE, alloc_substring(entry, is_folder ? strlen(entry) : stem_length(entry)),
        alloc_string("")};
    return parsed;
}

char *original_file_name(const char *file) {
    size_t stem = stem_length(file), digits = 0;
    while (digits < stem && strchr(DIGITS, file[stem - digits - 1]))
        digits++;
    bool is_copy = digits > 0 && digits <= MAX_COPY_DIGITS && stem > digits + 1 &&
                   file[stem - digits - 1] == '-';
    return text_format("%.*s%s", (int)(is_copy ? stem - digits - 1 : stem), file, file + stem);
}

bool submitters_are_equal(const Submitter *one, const Submitter *other) {
    return one->platform == other->platform && strcmp(one->id, other->id) == 0 &&
           (*one->id || strcmp(one->name, other->name) == 0);
}

// The key is safe on any file system, and in a shell without quotes.
char *submitter_key(const Submitter *submitter) {
    char *name = utf8_repair(submitter->name, strnlen(submitter->name, MAX_KEY_NAME_BYTES));
    char *key =
        text_format("%s%s%.*s", name, *submitter->id ? "_" : "", MAX_ID_DIGITS, submitter->id);
    for (char *cursor = key; *cursor; cursor++)
        if ((unsigned char)*cursor <= ' ' || strchr("/\\:*?\"'<>|&;$`!#~(){}[]", *cursor) ||
            (cursor == key && strchr(".-", *cursor)))
            *cursor = '_';
    free(name);
    return key;
}

void submitter_free(Submitter *submitter) {
    free(submitter->name);
    free(submitter->id);
}
