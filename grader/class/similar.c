// Decides which resemblances are worth a note. docs/copying.md has the rule, and
// tests/bench/similar.sh measures it.
#include "grader/class/similar.h"

#include "grader/lab/names.h"
#include "tracer/base/numbers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_TOKENS = 60, // less than this matches by chance
    MIN_PERCENT = 70,
    COPY_PERCENT = 85, // submissions this close count as one author of what they share
    MIN_COMMON_AUTHORS = 5,
    MAX_NAMED = 3, // classmates in one note
};

typedef struct {
    const Roster *roster;
    Corpus corpus;
    bool *own_set, *other_set; // of fingerprints; empty between comparisons
    bool *is_like_published;   // by document
    Resemblances shown;
} Search;

// The closest first, and then in the corpus's order.
static int by_closeness(const void *first, const void *second) {
    const Resemblance *one = first, *other = second;
    if (one->percent != other->percent)
        return one->percent > other->percent ? -1 : 1;
    if (one->tokens != other->tokens)
        return one->tokens > other->tokens ? -1 : 1;
    if (one->other != other->other)
        return one->other < other->other ? -1 : 1;
    return (one->one > other->one) - (one->one < other->one);
}

static void sort_by_closeness(Resemblances *list) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, by_closeness);
}

static char *without_spaces(const char *text) {
    char *copy = alloc_string(text), *end = copy;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return copy;
}

// Whether a file has all of a published one, comments included.
static bool has_text_of(const Document *document, const Document *published) {
    char *wanted = without_spaces(published->files.items[0].text);
    bool has = false;
    for (size_t i = 0; !has && i < document->files.count; i++) {
        char *own = without_spaces(document->files.items[i].text);
        has = strstr(own, wanted) != NULL;
        free(own);
    }
    free(wanted);
    return has;
}

// The share is of the shorter document, so that added code hides nothing. The count is the lesser
// of the two sides', so that a line that one side repeats counts once.
static Resemblance compare(const Search *search, const Document *one, const Document *other) {
    // The code of a short solution is what anyone would write, but its comments are not.
    if (other->has_own_comment && other->size < MIN_TOKENS && has_text_of(one, other))
        return (Resemblance){one, other, other->tokens.count, .percent = 100};
    size_t shorter = smaller(one->size, other->size);
    size_t tokens = fingerprints_match(&other->tokens, search->own_set, NULL);
    if (tokens < MIN_TOKENS || 100 * tokens < MIN_PERCENT * shorter)
        return (Resemblance){0};
    fingerprints_put(&other->tokens, search->other_set, true);
    tokens = smaller(tokens, fingerprints_match(&one->tokens, search->other_set, NULL));
    fingerprints_put(&other->tokens, search->other_set, false);
    return (Resemblance){one, other, tokens,
                         .percent = tokens < MIN_TOKENS ? 0 : 100 * tokens / shorter};
}

// Those of the documents in [first, end) that resemble this one. Two that both resemble a published
// solution are explained by that.
static Resemblances find(const Search *search, size_t index, size_t first, size_t end) {
    const Document *documents = search->corpus.documents.items;
    Resemblances found = {0};
    fingerprints_put(&documents[index].tokens, search->own_set, true);
    for (size_t i = first; i < end; i++) {
        if (i == index || (search->is_like_published[index] && search->is_like_published[i]))
            continue;
        Resemblance pair = compare(search, &documents[index], &documents[i]);
        if (pair.percent >= MIN_PERCENT)
            *LIST_ADD(found) = pair;
    }
    fingerprints_put(&documents[index].tokens, search->own_set, false);
    sort_by_closeness(&found);
    return found;
}

static void show(Search *search, const Resemblance *pair) {
    for (size_t i = 0; i < search->shown.count; i++) {
        const Resemblance *shown = &search->shown.items[i];
        if ((shown->one == pair->other && shown->other == pair->one) ||
            (shown->one == pair->one && shown->other == pair->other))
            return;
    }
    *LIST_ADD(search->shown) = *pair;
}

static void add_note(Search *search, const Resemblances *found, size_t named) {
    Text names = {0};
    for (size_t i = 0; i < smaller(named, found->count); i++) {
        const Resemblance *pair = &found->items[i];
        text_print(&names, "%s%s (%zu%%)", i ? ", " : "", pair->other->title, pair->percent);
        show(search, pair);
    }
    if (found->count > named && found->items[0].other->student)
        text_print(&names, " and %zu more", found->count - named);
    notes_add(&found->items[0].one->student->notes, "similar",
              "Resembles %s. This is not proof of copying: judge it in " SIMILAR_PAGE_FILE ".",
              text_string(&names));
    text_free(&names);
}

// This comes before the class's common code is discounted, since most of a class may have copied.
static void note_published(Search *search) {
    const Corpus *corpus = &search->corpus;
    for (size_t i = corpus->published_count; i < corpus->documents.count; i++) {
        Resemblances found = find(search, i, 0, corpus->published_count);
        search->is_like_published[i] = found.count > 0;
        if (found.count)
            add_note(search, &found, 1);
        free(found.items);
    }
}

static bool is_new_author(const Search *search, size_t index) {
    if (search->is_like_published[index] || search->corpus.documents.items[index].size == 0)
        return false;
    Resemblances earlier = find(search, index, search->corpus.published_count, index);
    bool is_new = earlier.count == 0 || earlier.items[0].percent < COPY_PERCENT;
    free(earlier.items);
    return is_new;
}

// Discounts what most authors wrote. Near copies count once, so that a large ring is still found.
static void discount_common(Search *search) {
    Corpus *corpus = &search->corpus;
    size_t *counts = alloc_zeroed(corpus->fingerprints.count + 1, sizeof *counts), authors = 0;
    bool *set = corpus_new_set(corpus);
    for (size_t i = corpus->published_count; i < corpus->documents.count; i++) {
        if (!is_new_author(search, i))
            continue;
        authors++;
        const CodeTokens *tokens = &corpus->documents.items[i].tokens;
        fingerprints_put(tokens, set, true);
        for (size_t j = 0; j < tokens->count; j++) {
            counts[tokens->items[j].fingerprint] += set[tokens->items[j].fingerprint];
            set[tokens->items[j].fingerprint] = false;
        }
    }
    for (size_t i = 0; i <= corpus->fingerprints.count; i++)
        set[i] = counts[i] >= MIN_COMMON_AUTHORS && 2 * counts[i] > authors;
    for (size_t i = corpus->published_count; i < corpus->documents.count; i++) {
        Document *document = &corpus->documents.items[i];
        document->size = fingerprints_discount(&document->tokens, set);
    }
    free(set);
    free(counts);
}

// The listed person who handed it in, or NULL. Someone with two submissions is given neither.
static const Person *find_author(const Roster *roster, const Student *student) {
    const Submitter *submitter = &student->submitter;
    const Person *named = NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        if (person->is_listed && person->submission == student)
            return person;
        if (person->doubt &&
            (person_has_alias(person, submitter->id) || person_has_alias(person, submitter->name) ||
             names_agree(person->group.text, submitter->name)))
            named = person;
    }
    return named;
}

static void note_classmates(Search *search) {
    const Corpus *corpus = &search->corpus;
    const Class *class = search->roster->class;
    const Person **authors = alloc_zeroed(class->students.count + 1, sizeof *authors);
    for (size_t i = 0; i < class->students.count; i++)
        authors[i] = find_author(search->roster, &class->students.items[i]);
    for (size_t i = 0; i < class->students.count; i++) {
        Resemblances found = find(search, corpus->published_count + i, corpus->published_count,
                                  corpus->documents.count);
        size_t kept = 0;
        for (size_t j = 0; j < found.count; j++) {
            const Person *other = authors[found.items[j].other->student - class->students.items];
            if (!authors[i] || !other ||
                (authors[i] != other && !roster_are_teammates(authors[i], other)))
                found.items[kept++] = found.items[j];
        }
        found.count = kept;
        if (found.count)
            add_note(search, &found, MAX_NAMED);
        free(found.items);
    }
    free(authors);
}

// A copy of a personal starter's right answer has no code that counts, but owners.c has traced it.
static void show_origins(Search *search) {
    const Class *class = search->roster->class;
    const Document *documents = search->corpus.documents.items + search->corpus.published_count;
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        if (student->origin)
            show(search,
                 &(Resemblance){&documents[i], &documents[student->origin - class->students.items],
                                .clue = student->origin_clue});
    }
}

bool similar_report(const Roster *roster, Error *error) {
    Search search = {.roster = roster, .corpus = corpus_read(roster->class)};
    search.own_set = corpus_new_set(&search.corpus);
    search.other_set = corpus_new_set(&search.corpus);
    search.is_like_published = alloc_zeroed(search.corpus.documents.count, sizeof(bool));
    note_published(&search);
    discount_common(&search);
    note_classmates(&search);
    sort_by_closeness(&search.shown);
    show_origins(&search);
    bool is_written = similar_write_page(roster->class, &search.corpus, &search.shown, error);
    free(search.shown.items);
    free(search.is_like_published);
    free(search.other_set);
    free(search.own_set);
    corpus_free(&search.corpus);
    return is_written;
}
