// From a download to a folder for each student, and the file in it to grade.
#include "grader/class/download.h"
#include "grader/submission/intake.h"
#include "grader/submission/source_choice.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Class *class;
    const Words *preferred;
    char *scratch;
    Deliveries deliveries;
} Intake;

static bool has_key(const Class *class, const char *key) {
    for (size_t i = 0; i < class->students.count; i++)
        if (strcasecmp(class->students.items[i].key, key) == 0)
            return true;
    return false;
}

static void enrol(Class *class, const Sender *sender) {
    for (size_t i = 0; i < class->students.count; i++)
        if (senders_are_one(&class->students.items[i].sender, sender))
            return;
    char *plain = sender_key(sender), *key = alloc_string(plain);
    for (int copy = 2; has_key(class, key); copy++) {
        free(key);
        key = text_format("%s-%d", plain, copy);
    }
    free(plain);
    *LIST_ADD(class->students) = (Student){
        {sender->platform, alloc_string(sender->name), alloc_string(sender->id)}, .key = key};
}

static int by_key(const void *one, const void *other) {
    return strcmp(((const Student *)one)->key, ((const Student *)other)->key);
}

// The student's latest upload of the same file, if this one is not it.
static const Label *find_later(const Intake *intake, const Label *label) {
    const Label *latest = label;
    char *name = label_first_name(label->file);
    for (size_t i = 0; label->attachment && i < intake->deliveries.count; i++) {
        const Label *other = &intake->deliveries.items[i].label;
        if (!senders_are_one(&other->sender, &label->sender))
            continue;
        char *other_name = label_first_name(other->file);
        if (other->attachment > latest->attachment && strcmp(name, other_name) == 0)
            latest = other;
        free(other_name);
    }
    free(name);
    return latest == label ? NULL : latest;
}

static void take_delivery(const Intake *intake, const Delivery *delivery, Student *student,
                          Handing *handing) {
    const Label *label = &delivery->label, *later = find_later(intake, label);
    if (delivery->refusal) {
        handing_skip(handing, delivery->path, delivery->refusal);
    } else if (later) {
        notes_add(&student->notes, "resubmitted", "%s was replaced by a later upload, %s.",
                  label->file, later->file);
    } else {
        bool is_unnamed = !*label->file && !path_is_folder(delivery->path);
        handing_take(handing, delivery->path,
                     is_unnamed || *label->file == '.' ? delivery->entry : label->file);
        // The source still includes a header by its first name.
        char *first = label_first_name(label->file);
        if (label->attachment && lab_is_header(first) && strcmp(first, label->file) != 0)
            handing_take(handing, delivery->path, first);
        free(first);
    }
}

static void gather(const Intake *intake, Student *student, const char *folder) {
    Handing handing = handing_begin(folder);
    bool is_late = false;
    for (size_t i = 0; i < intake->deliveries.count; i++) {
        const Delivery *delivery = &intake->deliveries.items[i];
        if (senders_are_one(&delivery->label.sender, &student->sender)) {
            is_late |= delivery->label.is_late;
            take_delivery(intake, delivery, student, &handing);
        }
    }
    if (is_late)
        notes_add(&student->notes, "late", "It was handed in late. No points were taken for that.");
    for (size_t i = 0; i < handing.skipped.count; i++)
        notes_add(&student->notes, "skipped", "%s", handing.skipped.items[i]);
    handing_free(&handing);
}

static uint64_t digest_folder(const char *folder) {
    uint64_t digest = path_is_folder(folder);
    Words files = folder_files(folder);
    Error ignored; // what cannot be read has a digest of its own
    for (size_t i = 0; i < files.count; i++)
        digest_file(&digest, folder, files.items[i], &ignored);
    words_free(&files);
    return digest;
}

// An unchanged folder stays as it is, since tasks of an interrupted run may still be reading it.
static bool shelve(const char *fresh, const char *folder, uint64_t digest, Error *error) {
    if (digest_folder(folder) == digest) {
        folder_remove(fresh);
        return true;
    }
    folder_remove(folder);
    return folder_make(folder, error) &&
           (rename(fresh, folder) == 0 ||
            error_set(error, "cannot write %s: %s", folder, strerror(errno)));
}

// Similarity checkers want plain UTF-8, and one flat folder for each student.
static bool copy_source(const char *from, const char *name, const char *to, Error *error) {
    Text bytes = {0};
    bool is_read = folder_read(from, name, LIMIT_UNPACKED_FILE_BYTES, &bytes, error);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    char *flat = alloc_string(file_base_name(name));
    for (int copy = 2; folder_has(to, flat); copy++) {
        free(flat);
        flat = text_format("%d-%.200s", copy, file_base_name(name));
    }
    bool is_copied = is_read && folder_write(to, flat, text, strlen(text), error);
    free(flat);
    free(text);
    text_free(&bytes);
    return is_copied;
}

static bool copy_sources(const Class *class, const Student *student, const char *from,
                         const Choice *choice, Error *error) {
    char *to = class_path(class, "sources", student);
    Words files = folder_files(from);
    bool is_copied = true;
    for (size_t i = 0; is_copied && i < files.count; i++) {
        const char *name = files.items[i], *base = file_base_name(name);
        bool is_own_header = lab_is_header(name) && !folder_has(class->lab->folder, base) &&
                             !(class->lab->primitives && folder_has(class->lab->primitives, base));
        bool is_chosen = choice->file && strcmp(name, choice->file) == 0;
        if (is_own_header || is_chosen || words_have(&choice->rivals, name))
            is_copied = copy_source(from, name, to, error);
    }
    words_free(&files);
    free(to);
    return is_copied;
}

static bool choose(const Intake *intake, Student *student, const char *folder, Error *error) {
    Choice choice = choose_source(intake->class->lab, folder, intake->preferred);
    if (choice.rivals.count)
        notes_add(&student->notes, "ambiguous", "%s Name one with --file.", choice.remark);
    else if (choice.remark)
        notes_add(&student->notes, choice.file ? "chosen" : "missing", "%s", choice.remark);
    if (choice.file) {
        student->file = alloc_string(choice.file);
        student->digest = hash_bytes(student->digest, choice.file, strlen(choice.file));
    }
    bool is_copied = copy_sources(intake->class, student, folder, &choice, error);
    choice_free(&choice);
    return is_copied;
}

static bool receive(const Intake *intake, Student *student, Error *error) {
    char *fresh = text_format("%s/fresh", intake->scratch);
    char *folder = class_path(intake->class, "received", student);
    bool is_received = folder_make(fresh, error);
    if (is_received) {
        gather(intake, student, fresh);
        student->digest = digest_folder(fresh);
        is_received = shelve(fresh, folder, student->digest, error);
    }
    Error own;
    if (is_received && !choose(intake, student, folder, &own))
        notes_add(&student->notes, "skipped", "Not all sources were copied: %s.", own.message);
    free(folder);
    free(fresh);
    return is_received;
}

bool class_take_in(Class *class, const char *submissions, const Words *preferred, Error *error) {
    Intake intake = {class, preferred, .scratch = text_format("%s/.intake", class->folder)};
    char *download = text_format("%s/download", intake.scratch);
    char *sources = text_format("%s/sources", class->folder);
    folder_remove(intake.scratch);
    bool is_taken = download_read(submissions, download, &intake.deliveries, &class->notes, error);
    if (is_taken) {
        for (size_t i = 0; i < intake.deliveries.count; i++)
            enrol(class, &intake.deliveries.items[i].label.sender);
        qsort(class->students.items, class->students.count, sizeof(Student), by_key);
        folder_remove(sources);
    }
    for (size_t i = 0; is_taken && i < class->students.count; i++)
        is_taken = receive(&intake, &class->students.items[i], error);
    folder_remove(intake.scratch);
    deliveries_free(&intake.deliveries);
    free(intake.scratch);
    free(download);
    free(sources);
    return is_taken;
}
