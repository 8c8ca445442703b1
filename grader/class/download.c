#include "grader/class/download.h"

#include "grader/submission/unpack.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name;
    const char *reason;
} Refusal;

typedef struct {
    const char *folder;
    LIST(Refusal) refusals;
} Unpacking;

static void take_entry(void *context, const char *name, const Text *bytes, const char *refusal) {
    Unpacking *unpacking = context;
    char *path = text_format("%s/%s", unpacking->folder, name);
    Error ignored;
    if (!refusal && bytes && path_is_file(path))
        refusal = "the download has two files of that name, and the first was kept";
    else if (!refusal &&
             !(bytes ? folder_write(unpacking->folder, name, bytes->bytes, bytes->length, &ignored)
                     : folder_make(path, &ignored)))
        refusal = "no file of that name could be written";
    if (refusal)
        *LIST_ADD(unpacking->refusals) = (Refusal){alloc_string(name), refusal};
    free(path);
}

static bool has_label(const char *name, bool is_folder) {
    Label label = label_read(name, is_folder);
    sender_free(&label.sender);
    return label.sender.platform != PLATFORM_NONE;
}

static bool is_from_platform(const char *folder, const char *name) {
    return has_label(name, !folder_has(folder, name));
}

static Words list_entries(const char *folder) {
    Words all = folder_list(folder), names = {0};
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i], "__MACOSX") != 0)
            words_add(&names, all.items[i]);
    words_free(&all);
    return names;
}

// Zipping a folder puts one more level on top. A lone folder may also be the only student.
static bool is_wrapper(const char *folder, bool is_unpacked) {
    Words names = list_entries(folder);
    size_t from_platform = 0, bundles = 0;
    for (size_t i = 0; i < names.count; i++) {
        char *path = text_format("%s/%s", folder, names.items[i]);
        from_platform += is_from_platform(folder, names.items[i]);
        bundles += path_is_folder(path) || unpack_knows(path);
        free(path);
    }
    words_free(&names);
    return from_platform > 0 || (is_unpacked && bundles > 1);
}

static char *find_top(const char *folder, bool is_unpacked) {
    Words names = list_entries(folder);
    char *only = names.count == 1 && !is_from_platform(folder, names.items[0])
                     ? text_format("%s/%s", folder, names.items[0])
                     : NULL;
    char *top = alloc_string(only && is_wrapper(only, is_unpacked) ? only : folder);
    free(only);
    words_free(&names);
    return top;
}

// A loose file is a student's only where the download has no platform's names. Where it has, a
// folder with a file's name is an archive that someone has unpacked.
static void add(Delivery delivery, bool is_folder, bool takes_loose, Deliveries *deliveries,
                Notes *notes) {
    const char *entry = delivery.entry;
    delivery.label = label_read(entry, is_folder && (takes_loose || !has_label(entry, false)));
    bool is_work = text_ends_with(entry, ".cu") || unpack_knows(entry);
    if (*entry && *entry != '.' &&
        (delivery.label.sender.platform || is_folder || (takes_loose && is_work))) {
        *LIST_ADD(*deliveries) = delivery;
        return;
    }
    notes_add(notes, "stray", "%.200s was left out: %s.", delivery.refusal ? delivery.path : entry,
              delivery.refusal ? delivery.refusal : "its name does not say whose it is");
    sender_free(&delivery.label.sender);
    free(delivery.entry);
    free(delivery.path);
}

static void list(const char *top, const Unpacking *unpacking, Deliveries *deliveries,
                 Notes *notes) {
    Words names = list_entries(top);
    bool takes_loose = true;
    for (size_t i = 0; i < names.count; i++)
        takes_loose &= !is_from_platform(top, names.items[i]);
    for (size_t i = 0; i < names.count; i++) {
        Delivery delivery = {encoding_to_utf8(names.items[i], strlen(names.items[i])),
                             .path = text_format("%s/%s", top, names.items[i])};
        add(delivery, path_is_folder(delivery.path), takes_loose, deliveries, notes);
    }
    for (size_t i = 0; i < unpacking->refusals.count; i++) {
        const Refusal *refusal = &unpacking->refusals.items[i];
        const char *wrapper = top + strlen(unpacking->folder), *name = refusal->name;
        if (*wrapper && text_starts_with(name, wrapper + 1) && name[strlen(wrapper + 1)] == '/')
            name += strlen(wrapper);
        add((Delivery){alloc_substring(name, strcspn(name, "/")), alloc_string(name),
                       .refusal = refusal->reason},
            strchr(name, '/'), takes_loose, deliveries, notes);
    }
    words_free(&names);
}

bool download_read(const char *submissions, const char *scratch, Deliveries *deliveries,
                   Notes *notes, Error *error) {
    bool is_archive = !path_is_folder(submissions);
    Unpacking unpacking = {.folder = is_archive ? scratch : submissions};
    Allowance allowance = {LIMIT_DOWNLOAD_BYTES, LIMIT_DOWNLOAD_FILES};
    bool is_read = !is_archive ||
                   unpack(submissions, (Unpacker){take_entry, &unpacking}, &allowance, error) ||
                   error_set(error, "cannot unpack %s: %s", submissions, error->message);
    if (is_read) {
        char *top = find_top(unpacking.folder, is_archive);
        list(top, &unpacking, deliveries, notes);
        free(top);
    }
    for (size_t i = 0; i < unpacking.refusals.count; i++)
        free(unpacking.refusals.items[i].name);
    free(unpacking.refusals.items);
    return is_read && (deliveries->count > 0 ||
                       error_set(error,
                                 "%s has no submissions. It should be a download from Canvas or "
                                 "Moodle, or have a folder for each student",
                                 submissions));
}

void deliveries_free(Deliveries *deliveries) {
    for (size_t i = 0; i < deliveries->count; i++) {
        sender_free(&deliveries->items[i].label.sender);
        free(deliveries->items[i].entry);
        free(deliveries->items[i].path);
    }
    free(deliveries->items);
}
