// Reads what is compared: the published solutions, and each student's folder in sources/.
#include "grader/class/similar.h"

#include "grader/lab/faults.h"
#include "grader/lab/gallery.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/platform/resources.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_COMMENT_BYTES = 24 }; // two people may write the same shorter one

// What everyone writes in the same way, in any lab.
static const char IDIOMS[] =
    "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;"
    "int i = threadIdx.x + blockIdx.x * blockDim.x; if (i < n)"
    "int i = blockDim.x * blockIdx.x + threadIdx.x; int step = gridDim.x * blockDim.x;"
    "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)"
    "for (int i = first; i < n; i += blockDim.x * gridDim.x)";

static void add_file(Corpus *corpus, Document *document, const char *path, size_t *budget,
                     ClassNotes *notes) {
    Text bytes = {0};
    Error error;
    if (file_read(path, *budget, &bytes, &error)) {
        *budget -= bytes.length;
        char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
        // A demo ends with its main function, which is no part of an answer.
        bool is_published = document->title && !document->student;
        char *demo = is_published ? strstr(text, "\nint main(") : NULL;
        if (demo)
            demo[1] = '\0';
        *LIST_ADD(document->files) =
            (DocumentFile){alloc_string(file_base_name(path)), text, document->line_count};
        fingerprints_add(&document->tokens, text, document->line_count++, &corpus->fingerprints);
        for (const char *cursor = text; *cursor; cursor++)
            document->line_count += *cursor == '\n';
    } else {
        notes_add(notes, "uncompared", "Left out of the search for similar code: %s.",
                  error.message);
    }
    text_free(&bytes);
}

static void document_free(Document *document) {
    for (size_t i = 0; i < document->files.count; i++) {
        free(document->files.items[i].name);
        free(document->files.items[i].text);
    }
    free(document->files.items);
    free(document->tokens.items);
    free(document->title);
}

// Takes over `title` and `path`.
static void add_published(Corpus *corpus, Class *class, char *title, char *path) {
    Document *document = LIST_ADD(corpus->documents);
    document->title = title;
    add_file(corpus, document, path, &(size_t){LIMIT_SOURCE_BYTES}, &class->notes);
    corpus->published_count++;
    free(path);
}

static void add_gallery(Corpus *corpus, Class *class) {
    Error ignored; // each name then gets a note
    char *root = resources_data("kernels", &ignored);
    StringList files = root ? folder_files(root) : (StringList){0};
    for (size_t i = 0; i < class->lab->gallery.count; i++) {
        const char *entry = class->lab->gallery.items[i];
        size_t found = 0;
        while (found < files.count && !gallery_is_named_by(entry, files.items[found]))
            found++;
        if (found < files.count)
            add_published(corpus, class, text_format("the gallery's %s", files.items[found]),
                          text_format("%s/%s", root, files.items[found]));
        else
            notes_add(&class->notes, "uncompared",
                      "Left out of the search for similar code: the gallery has no %s.", entry);
    }
    strings_free(&files);
    free(root);
}

// Any other file in a lab's folder could be a draft of the solution.
static bool is_handed_out(const char *name) {
    return lab_is_header(name) || strcmp(name, LAB_STARTER) == 0 || strcmp(name, LAB_DRIVER) == 0 ||
           strcmp(name, "README.md") == 0;
}

// Headers come last, so that a large one does not crowd out the graded file.
static void add_folder(Corpus *corpus, Document *document, const char *folder, ClassNotes *notes) {
    StringList names = folder_list(folder);
    size_t budget = document->student ? LIMIT_SUBMISSION_BYTES : LIMIT_SOURCE_BYTES;
    for (int headers = 0; headers <= 1; headers++) {
        for (size_t i = 0; i < names.count; i++) {
            char *path = text_format("%s/%s", folder, names.items[i]);
            if (lab_is_header(path) == headers &&
                (document->student || is_handed_out(names.items[i])))
                add_file(corpus, document, path, &budget, notes);
            free(path);
        }
    }
    strings_free(&names);
}

static bool has_own_comment(const Document *document, const Document *handouts) {
    const char *cursor = document->files.count ? document->files.items[0].text : "";
    bool has = false;
    while (!has && (cursor = strstr(cursor, "//"))) {
        char *comment = alloc_substring(cursor, strcspn(cursor, "\r\n"));
        cursor += strlen(comment);
        has = strlen(comment) >= MIN_COMMENT_BYTES;
        for (size_t i = 0; i < handouts->files.count; i++)
            has &= !strstr(handouts->files.items[i].text, comment);
        free(comment);
    }
    return has;
}

static void discount_handouts(Corpus *corpus, Class *class) {
    Document handouts = {0};
    fingerprints_add(&handouts.tokens, IDIOMS, 0, &corpus->fingerprints);
    add_folder(corpus, &handouts, class->lab->folder, &class->notes);
    bool *set = corpus_new_set(corpus);
    fingerprints_put(&handouts.tokens, set, true);
    for (size_t i = 0; i < corpus->documents.count; i++) {
        Document *document = &corpus->documents.items[i];
        document->size = fingerprints_discount(&document->tokens, set);
        document->has_own_comment = !document->student && has_own_comment(document, &handouts);
    }
    free(set);
    document_free(&handouts);
}

// Takes over `text`.
static void discount_text(Corpus *corpus, Document *document, char *text) {
    CodeTokens tokens = {0};
    fingerprints_add(&tokens, text, 0, &corpus->fingerprints);
    bool *set = corpus_new_set(corpus);
    fingerprints_put(&tokens, set, true);
    document->size = fingerprints_discount(&document->tokens, set);
    free(set);
    free(tokens.items);
    free(text);
}

// The right lines do not count either: every honest fix brings a starter closer to them.
static void discount_own_starters(Corpus *corpus, Class *class) {
    FaultyProgram program;
    Error error;
    bool is_loaded = faults_load(class->lab, &program, &error);
    if (!is_loaded)
        notes_add(&class->notes, "uncompared",
                  "The search for similar code cannot discount the students' starters: %s.",
                  error.message);
    for (size_t i = 0; is_loaded && i < corpus->documents.count; i++) {
        Document *document = &corpus->documents.items[i];
        char *owner = document->files.count ? owner_of_source(document->files.items[0].text) : NULL;
        discount_text(corpus, document, faults_make_starter(&program, owner));
        discount_text(corpus, document, faults_apply(&program, &(StringList){0}, owner));
        free(owner);
    }
    faults_free(&program);
}

Corpus corpus_read(Class *class) {
    Corpus corpus = {0};
    add_published(&corpus, class, alloc_string("the lab's solution"),
                  lab_solution_path(class->lab));
    add_gallery(&corpus, class);
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        Document *document = LIST_ADD(corpus.documents);
        *document = (Document){.title = alloc_string(student->key), .student = student};
        char *folder = class_path(class, "sources", student);
        add_folder(&corpus, document, folder, &student->notes);
        free(folder);
    }
    discount_handouts(&corpus, class);
    if (lab_is_personal(class->lab))
        discount_own_starters(&corpus, class);
    return corpus;
}

bool *corpus_new_set(const Corpus *corpus) {
    return alloc_zeroed(corpus->fingerprints.count + 1, sizeof(bool));
}

void corpus_free(Corpus *corpus) {
    for (size_t i = 0; i < corpus->documents.count; i++)
        document_free(&corpus->documents.items[i]);
    free(corpus->documents.items);
    map_free(&corpus->fingerprints);
}
