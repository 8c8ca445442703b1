// Finds submissions that resemble a published solution or each other. It reads sources/ anew on
// every run, and writes only notes and a page, so it cannot change a mark.
#ifndef WARPREEL_GRADER_CLASS_SIMILAR_H
#define WARPREEL_GRADER_CLASS_SIMILAR_H

#include "grader/class/fingerprints.h"
#include "grader/class/roster.h"

#define SIMILAR_PAGE_FILE "similar.html"

typedef struct {
    char *name, *text;
    uint32_t first_line; // within the document
} DocumentFile;

// A submission, or a published solution.
typedef struct {
    char *title;
    Student *student; // NULL if it is published
    LIST(DocumentFile) files;
    uint32_t line_count;
    CodeTokens tokens;
    size_t size;          // in tokens that are not discounted
    bool has_own_comment; // it is published, and has a comment that the lab does not hand out
} Document;

typedef struct {
    LIST(Document) documents; // the published ones first
    size_t published_count;
    Map fingerprints;
} Corpus;

typedef struct {
    const Document *one, *other;
    size_t tokens;    // that match
    size_t percent;   // of the shorter document
    const char *clue; // if not NULL, they are paired only for this: see Student.origin_clue
} Resemblance;

typedef LIST(Resemblance) Resemblances;

// similar.c: adds the notes, and writes the page.
bool similar_report(const Roster *roster, Error *error);

// similar_corpus.c. What the lab hands out is already discounted. What is not read gets a note.
Corpus corpus_read(Class *class);
// An empty set of fingerprints, which the caller frees.
bool *corpus_new_set(const Corpus *corpus);
void corpus_free(Corpus *corpus);

// similar_page.c
bool similar_write_page(const Class *class, const Corpus *corpus, const Resemblances *pairs,
                        Error *error);

#endif
