// Chooses the gradebook's column for a lab, or asks for it.
#include "grader/class/gradebook.h"

#include "grader/lab/names.h"
#include "tracer/base/phrase.h"

#include <stdlib.h>
#include <string.h>

// Words that any assignment's title may have, beside its number.
static const char GENERIC_WORD[] =
    "?(lab|labs|laboratory|assignment|homework|hw|exercise|practical|project|programming|week|cuda|"
    "gpu|a|pa|mp)*([0-9])";

// How an assignment's title compares with the lab's.
typedef struct {
    size_t column;
    bool mentions_lab;     // "Quiz 2: map and fold"
    bool has_other_words;  // "quiz", "and" and "fold" there; none in "Lab 1: Map" or "Lab 1"
    bool has_generic_word; // "2" there
} TitleMatch;

// How many words from `first` on spell the name; 0 if they do not.
static size_t count_spelling(const StringList *words, size_t first, const char *name) {
    char *wanted = name_normalize(name);
    const char *rest = wanted;
    size_t end = first;
    for (; *rest && end < words->count && text_starts_with(rest, words->items[end]); end++)
        rest += strlen(words->items[end]);
    size_t count = *rest ? 0 : end - first;
    free(wanted);
    return count;
}

static TitleMatch match_title(size_t column, const char *title, const Lab *lab) {
    TitleMatch match = {.column = column};
    StringList words = name_words(title);
    for (size_t i = 0; i < words.count;) {
        size_t by_title = count_spelling(&words, i, lab->title);
        size_t by_name = count_spelling(&words, i, lab->name);
        size_t count = by_title > by_name ? by_title : by_name;
        if (count)
            match.mentions_lab = true;
        else if (csv_matches(GENERIC_WORD, words.items[i]))
            match.has_generic_word = true;
        else
            match.has_other_words = true;
        i += count ? count : 1;
    }
    strings_free(&words);
    return match;
}

static bool has_marks(const Gradebook *book, size_t column) {
    for (size_t i = book->first_student; i < book->csv.rows.count; i++) {
        const char *cell = csv_cell(&book->csv.rows.items[i], column);
        if (gradebook_is_mark(cell) && !gradebook_is_excused(cell))
            return true;
    }
    return false;
}

// Lists the assignments' columns, or all columns if none looks like an assignment's.
static bool ask(const Gradebook *book, const char *question, Error *error) {
    Text assignments = {0}, all = {0};
    for (size_t i = 0; i < book->csv.rows.items->count; i++) {
        char *title = gradebook_title(book, i);
        text_print(title ? &assignments : &all, "\n  %s", csv_cell(book->csv.rows.items, i));
        free(title);
    }
    error_set(error, "%s Name one of these with --column:%s", question,
              text_string(assignments.length ? &assignments : &all));
    text_free(&assignments);
    text_free(&all);
    return false;
}

// The name is a whole heading, or else the title in one.
static bool find_named(const Gradebook *book, const char *name, size_t *column, Error *error) {
    size_t count = 0;
    for (int pass = 0; pass < 2 && count == 0; pass++) {
        for (size_t i = 0; i < book->csv.rows.items->count; i++) {
            const char *heading = csv_cell(book->csv.rows.items, i);
            if (pass == 0
                    ? strcmp(heading, name) == 0
                    : strncasecmp(heading, name, strlen(name)) == 0 &&
                          csv_matches("?( [(]*[)]| [[]*| Points Grade*)", heading + strlen(name))) {
                *column = i;
                count++;
            }
        }
    }
    return count == 1 ||
           ask(book, phrase("it has %s column '%s'.", count ? "more than one" : "no", name).text,
               error);
}

static bool find_by_title(const Gradebook *book, const ColumnRequest *request, const Lab *lab,
                          size_t *column, Error *error) {
    TitleMatch best = {0};
    size_t assignments = 0, mentions = 0, unnamed = 0;
    for (size_t i = 0; i < book->csv.rows.items->count; i++) {
        char *title = gradebook_title(book, i);
        if (!title)
            continue;
        TitleMatch match = match_title(i, title, lab);
        if (assignments++ == 0 || match.mentions_lab)
            best = match;
        mentions += match.mentions_lab;
        unnamed += !match.mentions_lab && !match.has_other_words;
        free(title);
    }
    *column = best.column;
    bool bears_name = best.mentions_lab && !best.has_other_words;
    // Beside "Map", "Lab 1" could be meant. Beside "Lab 1: Map", "Lab 2" could not.
    if (assignments != 1 && !(bears_name && mentions == 1 && (best.has_generic_word || !unnamed)))
        return ask(book, phrase("which column is for %s?", lab->name).text, error);
    // Participants' numbers belong to one assignment, so another's worksheet matches nobody.
    // Groups are the same in every assignment.
    bool is_checked_by_ids =
        book->platform == PLATFORM_MOODLE && book->group_column == CSV_NO_COLUMN;
    const char *heading = csv_cell(book->csv.rows.items, best.column);
    if (bears_name || is_checked_by_ids || !has_marks(book, best.column) ||
        (request->earlier_heading && strcmp(request->earlier_heading, heading) == 0))
        return true;
    return error_set(error,
                     "the column \"%s\" already has marks, and is not named after %s. If it is the "
                     "right one, name it with --column",
                     heading, lab->name);
}

bool gradebook_choose_column(Gradebook *book, const ColumnRequest *request, const Lab *lab,
                             Error *error) {
    size_t column = 0;
    if (!(request->name ? find_named(book, request->name, &column, error)
                        : find_by_title(book, request, lab, &column, error)))
        return false;
    if (book->platform == PLATFORM_MOODLE && csv_find(&book->csv, "|Scale|") != CSV_NO_COLUMN)
        return error_set(error, "the assignment is graded on a scale. Give it points in Moodle");
    gradebook_use_column(book, column);
    if (request->points > 0 && book->points > 0 && request->points != book->points)
        return error_set(error, "it says that \"%s\" is out of %g, but --out-of says %g",
                         gradebook_heading(book), book->points, request->points);
    book->points = book->points > 0 ? book->points : request->points;
    return true;
}
