// What a lab's cases.c may call; docs/writing-labs.md describes it. This header holds the whole
// program but for lab_case. The grader runs it as: PROGRAM SEED CASE [NAME VALUE]...
// A VALUE is a whole number, a float in hexadecimal, or the absolute path of a data file.
#ifndef WARPREEL_CASES_H
#define WARPREEL_CASES_H

#include "warpreel_cases_record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The lab defines this.
void lab_case(void);

#define lab_input(type, name, count) ((type *)lab_room(name, count, LAB_TYPE(type), 0))
#define lab_output(type, name, count) ((type *)lab_room(name, count, LAB_TYPE(type), 1))
#define LAB_TYPE(type)                                                                             \
    sizeof(type), (type)0.5 > 0 ? LAB_FLOAT : (type)-1 > 0 ? LAB_UNSIGNED : LAB_SIGNED

enum { LAB_MOST_ENTRIES = 64, LAB_MOST_SECONDS = 60, LAB_MOST_BYTES = 1 << 26 };

typedef struct {
    LabRecord record;
    void *input, *output;
    int *starts;
    const char *path; // of a data file
} LabEntry;

static LabEntry lab_entries[LAB_MOST_ENTRIES];
static int lab_entry_count;
static uint64_t lab_random_state;

static inline void lab_require(int holds, const char *name, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "%s %s\n", name, complaint);
        exit(1);
    }
}

static inline void *lab_zeroed(long long count, size_t size) {
    void *room = calloc((size_t)count + 1, size);
    lab_require(room != NULL, "the case", "needs more memory than there is");
    return room;
}

static inline LabEntry *lab_find(LabRecordKind kind, const char *name) {
    for (int i = 0; i < lab_entry_count; i++)
        if (lab_entries[i].record.kind == kind && strcmp(lab_entries[i].record.name, name) == 0)
            return &lab_entries[i];
    return NULL;
}

static inline LabEntry *lab_enter(LabRecordKind kind, const char *name) {
    LabEntry *entry = lab_find(kind, name);
    if (entry)
        return entry;
    lab_require(lab_entry_count < LAB_MOST_ENTRIES, name, "is one name too many");
    entry = &lab_entries[lab_entry_count++];
    lab_require(strlen(name) < sizeof entry->record.name, name, "is too long a name");
    memcpy(entry->record.name, name, strlen(name));
    entry->record.kind = kind;
    return entry;
}

static inline LabEntry *lab_known_array(const char *name) {
    LabEntry *entry = lab_find(LAB_RECORD_ARRAY, name);
    lab_require(entry != NULL, name, "is no array yet: call lab_input or lab_output first");
    return entry;
}

static inline const LabRecord *lab_known_number(const char *name) {
    const LabEntry *entry = lab_find(LAB_RECORD_NUMBER, name);
    lab_require(entry != NULL, name, "is not among the numbers that the rubric gives this case");
    return &entry->record;
}

static inline long long lab_number(const char *name) {
    const LabRecord *record = lab_known_number(name);
    lab_require(record->value_kind != LAB_FLOAT, name, "is not a whole number: use lab_real");
    return record->value;
}

static inline double lab_real(const char *name) {
    const LabRecord *record = lab_known_number(name);
    return record->value_kind == LAB_FLOAT ? record->real : (double)record->value;
}

static inline LabRecord *lab_scalar(LabRecordKind kind, const char *name, LabValueKind value_kind) {
    LabRecord *record = &lab_enter(kind, name)->record;
    record->value_kind = value_kind;
    return record;
}

static inline void lab_set(const char *name, long long value) {
    lab_scalar(LAB_RECORD_NUMBER, name, LAB_SIGNED)->value = value;
}

static inline void lab_set_real(const char *name, double value) {
    lab_scalar(LAB_RECORD_NUMBER, name, LAB_FLOAT)->real = value;
}

static inline void lab_expect(const char *name, long long value) {
    lab_scalar(LAB_RECORD_ANSWER, name, LAB_SIGNED)->value = value;
}

static inline void lab_expect_real(const char *name, double value) {
    lab_scalar(LAB_RECORD_ANSWER, name, LAB_FLOAT)->real = value;
}

static inline void *lab_room(const char *name, long long count, size_t size, LabValueKind kind,
                             int is_output) {
    LabEntry *entry = lab_enter(LAB_RECORD_ARRAY, name);
    LabRecord *record = &entry->record;
    void **room = is_output ? &entry->output : &entry->input;
    lab_require(count >= 0 && count <= LAB_MOST_BYTES / (long long)size, name,
                "must have from 0 bytes to 64 MiB");
    lab_require(*room == NULL, name, "is made twice");
    lab_require(!record->element_size || (record->element_size == size && record->value == count &&
                                          record->value_kind == kind),
                name, "must have one type and count as input and as output");
    record->value = record->judged = count;
    record->element_size = (uint32_t)size;
    record->value_kind = kind;
    *(is_output ? &record->has_output : &record->has_input) = 1;
    return *room = lab_zeroed(count, size);
}

static inline void lab_judge_first(const char *name, long long count) {
    LabRecord *record = &lab_known_array(name)->record;
    lab_require(count >= 0 && count <= record->value, name, "is shorter than what is judged of it");
    record->judged = count;
}

static inline void lab_any_order(const char *name, const int *starts, long long groups) {
    LabEntry *entry = lab_known_array(name);
    for (long long i = 0; i < groups; i++)
        lab_require(starts[i] >= 0 && starts[i] <= starts[i + 1] &&
                        starts[i + 1] <= entry->record.value,
                    name, "has a group that runs backwards or past its end");
    entry->record.groups = groups > 0 ? groups : 0;
    entry->starts = (int *)lab_zeroed(entry->record.groups, sizeof *starts);
    memcpy(entry->starts, starts, groups > 0 ? (size_t)(groups + 1) * sizeof *starts : 0);
}

static inline void lab_columns(const char *name, long long columns) {
    lab_known_array(name)->record.columns = columns > 0 ? columns : 0;
}

static inline void lab_on_host(const char *name) {
    lab_known_array(name)->record.is_on_host = 1;
}

// SplitMix64, so that a seed gives the same inputs on every machine and in every release.
static inline uint64_t lab_random(void) {
    uint64_t bits = lab_random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline long long lab_between(long long low, long long high) {
    lab_require(low <= high, "lab_between", "is given an empty range");
    uint64_t width = (uint64_t)high - (uint64_t)low + 1;
    return (long long)((uint64_t)low + (width ? lab_random() % width : lab_random()));
}

// Any float from `low` to `high`, with all 24 bits of it in use.
static inline float lab_uniform(double low, double high) {
    lab_require(low <= high, "lab_uniform", "is given an empty range");
    return (float)(low + (high - low) * ((double)(lab_random() >> 11) * 0x1p-53));
}

static inline const unsigned char *lab_file(const char *name, long long *size) {
    const LabEntry *entry = lab_find(LAB_RECORD_FILE, name);
    lab_require(entry != NULL, name, "is not among the files that the rubric gives this case");
    FILE *file = fopen(entry->path, "rb");
    lab_require(file && fseek(file, 0, SEEK_END) == 0 && (*size = ftell(file)) >= 0 &&
                    fseek(file, 0, SEEK_SET) == 0,
                entry->path, "cannot be read");
    unsigned char *bytes = (unsigned char *)lab_zeroed(*size, 1);
    lab_require(fread(bytes, 1, (size_t)*size, file) == (size_t)*size, entry->path,
                "cannot be read");
    fclose(file);
    return bytes;
}

// The next number of an image's header, after any spaces and comments; or 0.
static inline int lab_image_field(char **cursor) {
    while (*(*cursor += strspn(*cursor, " \t\r\n")) == '#')
        *cursor += strcspn(*cursor, "\r\n");
    long value = strtol(*cursor, cursor, 10);
    return value > 0 && value <= LAB_MOST_BYTES ? (int)value : 0;
}

static inline const unsigned char *lab_image(const char *name, int *width, int *height,
                                             int *channels) {
    long long size = 0;
    char *bytes = (char *)lab_file(name, &size);
    lab_require(bytes[0] == 'P' && (bytes[1] == '5' || bytes[1] == '6'), name,
                "is not a binary PGM or PPM image");
    char *cursor = bytes + 2;
    *channels = bytes[1] == '5' ? 1 : 3;
    *width = lab_image_field(&cursor);
    *height = lab_image_field(&cursor);
    lab_require(*width && *height && lab_image_field(&cursor) == 255, name,
                "must have a width, a height and a largest value of 255 in its header");
    lab_require(size - (cursor + 1 - bytes) == (long long)*width * *height * *channels, name,
                "does not have as many pixels as its header says");
    return (const unsigned char *)cursor + 1;
}

static inline void lab_shuffle(int *values, long long count) {
    for (long long i = count - 1; i > 0; i--) {
        long long other = lab_between(0, i);
        int value = values[i];
        values[i] = values[other];
        values[other] = value;
    }
}

// Takes one value from each of `count` equal parts of the range, and shuffles them.
static inline void lab_distinct(int *values, long long count, long long low, long long high) {
    long long width = high - low + 1;
    lab_require(count <= width, "lab_distinct", "is asked for more values than its range holds");
    for (long long i = 0; i < count; i++)
        values[i] = (int)(low + lab_between(i * width / count, (i + 1) * width / count - 1));
    lab_shuffle(values, count);
}

static inline void lab_write_entry(FILE *out, const LabEntry *entry) {
    const LabRecord *record = &entry->record;
    fwrite(record, sizeof *record, 1, out);
    if (entry->input)
        fwrite(entry->input, record->element_size, (size_t)record->value, out);
    if (entry->output)
        fwrite(entry->output, record->element_size, (size_t)record->value, out);
    if (record->groups)
        fwrite(entry->starts, sizeof *entry->starts, (size_t)record->groups + 1, out);
}

static inline void lab_take_argument(const char *name, const char *value) {
    if (*value == '/')
        lab_enter(LAB_RECORD_FILE, name)->path = value;
    else if (strchr(value, 'x'))
        lab_set_real(name, strtod(value, NULL));
    else
        lab_set(name, strtoll(value, NULL, 10));
}

int main(int count, char **words) {
    // What lab_case prints must not mix with the records.
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    lab_require(out && count >= 3 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0, words[0],
                "is for `warpreel grade` to run");
    setvbuf(stdout, NULL, _IONBF, 0); // so that a crash loses none of it
    alarm(LAB_MOST_SECONDS);
    for (int i = 1; i <= 2; i++)
        for (size_t at = 0; at <= strlen(words[i]); at++)
            lab_random_state = lab_random() + (unsigned char)words[i][at];
    for (int i = 3; i + 1 < count; i += 2)
        lab_take_argument(words[i], words[i + 1]);
    lab_case();
    for (int i = 0; i < lab_entry_count; i++)
        if (!lab_entries[i].path)
            lab_write_entry(out, &lab_entries[i]);
    return fclose(out) != 0;
}

#endif
