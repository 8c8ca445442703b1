// Canvas:  NAME[_LATE]_USER_ATTACHMENT_FILE, [LATE_]anon_ID_ATTACHMENT_FILE, NAME_USER_text.html
// Moodle:  Full Name_PARTICIPANT_assignsubmission_KIND[_FILE]
#include "grader/class/entry_name.h"

#include "tracer/base/alloc.h"
#include "tracer/base/text.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY_NAME = 100, LONGEST_ID = 20, LONGEST_COPY_NUMBER = 2 };

static const char DIGITS[] = "0123456789";

// If `at` is "_DIGITS_", the place of the second underscore.
static const char *after_number(const char *at) {
    size_t length = *at == '_' ? strspn(at + 1, DIGITS) : 0;
    return length > 0 && length <= LONGEST_ID && at[1 + length] == '_' ? at + 1 + length : NULL;
}

// The id lies between the underscores at `start` and `end`.
static Sender sender_at(Platform platform, const char *name, size_t length, const char *start,
                        const char *end) {
    return (Sender){platform, alloc_substring(name, length),
                    alloc_substring(start + 1, (size_t)(end - start - 1))};
}

static bool read_moodle(const char *entry, Label *label) {
    static const char MARK[] = "_assignsubmission_";
    for (const char *at = entry; (at = strchr(at, '_')); at++) {
        const char *end = after_number(at);
        if (!end || !text_starts_with(end, MARK))
            continue;
        label->sender = sender_at(PLATFORM_MOODLE, entry, (size_t)(at - entry), at, end);
        end += strlen(MARK);
        end += strcspn(end, "_");
        label->file = end + (*end == '_');
        return true;
    }
    return false;
}

// What follows the student's id.
static bool read_upload(const char *at, Label *label) {
    const char *end = after_number(at);
    if (!end && strcmp(at, "_text.html") != 0 && strcmp(at, "_link.html") != 0)
        return false;
    label->attachment = end ? strtoull(at + 1, NULL, 10) : 0;
    label->file = (end ? end : at) + 1;
    return true;
}

static bool read_anonymous(const char *entry, Label *label) {
    bool is_late = strncasecmp(entry, "LATE_", strlen("LATE_")) == 0;
    const char *name = entry + (is_late ? strlen("LATE_") : 0);
    const char *end = text_starts_with(name, "anon_") ? strchr(name + strlen("anon_"), '_') : NULL;
    if (!end || strncasecmp(name, "anon_LATE_", strlen("anon_LATE_")) == 0 ||
        !read_upload(end, label))
        return false;
    label->sender = sender_at(PLATFORM_CANVAS, name, strlen("anon"), name + strlen("anon"), end);
    label->is_late = is_late;
    return true;
}

// The first pair of numbers counts, since the file's own name may start with another.
static bool read_canvas(const char *entry, Label *label) {
    const size_t late = strlen("_LATE");
    for (const char *at = entry; (at = strchr(at, '_')); at++) {
        const char *end = after_number(at);
        if (!end || !read_upload(end, label))
            continue;
        size_t length = (size_t)(at - entry);
        label->is_late = length >= late && strncasecmp(at - late, "_LATE", late) == 0;
        label->sender =
            sender_at(PLATFORM_CANVAS, entry, length - (label->is_late ? late : 0), at, end);
        return true;
    }
    return false;
}

static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : strlen(name), tar = strlen(".tar");
    return length > tar && strncmp(name + length - tar, ".tar", tar) == 0 ? length - tar : length;
}

Label label_read(const char *entry, bool is_folder) {
    Label label = {.file = is_folder ? "" : entry};
    if (read_moodle(entry, &label) ||
        (!is_folder && (read_anonymous(entry, &label) || read_canvas(entry, &label))))
        return label;
    label.sender = (Sender){PLATFORM_NONE,
                            alloc_substring(entry, is_folder ? strlen(entry) : stem_length(entry)),
                            alloc_string("")};
    return label;
}

char *label_first_name(const char *file) {
    size_t stem = stem_length(file), digits = 0;
    while (digits < stem && strchr(DIGITS, file[stem - digits - 1]))
        digits++;
    bool is_copy = digits > 0 && digits <= LONGEST_COPY_NUMBER && stem > digits + 1 &&
                   file[stem - digits - 1] == '-';
    return text_format("%.*s%s", (int)(is_copy ? stem - digits - 1 : stem), file, file + stem);
}

bool senders_are_one(const Sender *one, const Sender *other) {
    return one->platform == other->platform && strcmp(one->id, other->id) == 0 &&
           (*one->id || strcmp(one->name, other->name) == 0);
}

// It is fit for any file system, and for a shell without quotes.
char *sender_key(const Sender *sender) {
    char *name = utf8_repair(sender->name, strnlen(sender->name, LONGEST_KEY_NAME));
    char *key = text_format("%s%s%.*s", name, *sender->id ? "_" : "", LONGEST_ID, sender->id);
    for (char *at = key; *at; at++)
        if ((unsigned char)*at <= ' ' || strchr("/\\:*?\"'<>|&;$`!#~(){}[]", *at) ||
            (at == key && strchr(".-", *at)))
            *at = '_';
    free(name);
    return key;
}

void sender_free(Sender *sender) {
    free(sender->name);
    free(sender->id);
}
