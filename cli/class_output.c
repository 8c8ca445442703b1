#include "cli/class_output.h"

#include "grader/class/leaderboard.h"
#include "tracer/report/printer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_COLUMNS = 30, TENTHS = 10, MAX_NOTES_PER_KIND = 10, MINUTE = 60 };

void class_show_progress(size_t done, size_t count) {
    assert(done <= count);
    static time_t start;
    static size_t tenths_shown;
    bool is_terminal = isatty(STDERR_FILENO);
    start = start ? start : time(NULL);
    if (count == 0 || (!is_terminal && TENTHS * done / count == tenths_shown))
        return;
    tenths_shown = TENTHS * done / count;
    char bar[BAR_COLUMNS + 1] = "";
    memset(bar, '.', BAR_COLUMNS);
    memset(bar, '#', BAR_COLUMNS * done / count);
    size_t left = done ? (size_t)(time(NULL) - start) * (count - done) / done : 0;
    Phrase rest =
        left ? phrase(", %zu:%02zu to go", left / MINUTE, left % MINUTE) : phrase("%s", "");
    fprintf(stderr, "%s[%s] %zu of %zu%-*s%s", is_terminal ? "\r" : "", bar, done, count,
            is_terminal ? BAR_COLUMNS / 2 : 0, rest.text, is_terminal && done < count ? "" : "\n");
}

// A name in a download could contain terminal escape sequences.
static void print_line(const char *name, const char *text) {
    char *line = text_format("  %s%s%s", name, *name ? ": " : "", text);
    for (char *cursor = line; *cursor; cursor++)
        if ((unsigned char)*cursor < ' ')
            *cursor = '?';
    puts(line);
    free(line);
}

static void print_notes(const char *name, const ClassNotes *notes, const char *kind,
                        size_t *count) {
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->items[i].kind, kind) != 0)
            continue;
        if (*count == 0)
            printf("\n%s:\n", kind);
        if (++*count <= MAX_NOTES_PER_KIND)
            print_line(name, notes->items[i].text);
    }
}

static void print_kind(const Class *class, const char *kind) {
    size_t count = 0;
    for (size_t i = 0; i < class->students.count; i++)
        print_notes(class->students.items[i].key, &class->students.items[i].notes, kind, &count);
    print_notes("", &class->notes, kind, &count);
    if (count > MAX_NOTES_PER_KIND)
        printf("  and %zu more, in notes.csv\n", count - MAX_NOTES_PER_KIND);
}

static void print_counts(const Class *class) {
    size_t graded = 0, fresh = 0, counted = 0;
    double sum = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        graded += student->marks != NULL;
        fresh += student->marks && student->is_pending;
        counted += student_is_counted(student);
        sum += student_is_counted(student) ? student->score : 0;
    }
    printf("\n%s: %zu graded now, %zu graded before, %zu not graded.",
           format_plural(class->students.count, "student").text, fresh, graded - fresh,
           class->students.count - graded);
    if (counted)
        printf(" The mean is %.1f of %g, before any %slate penalty or override.%s",
               sum / (double)counted, lab_points(class->lab),
               lab_has_manual_criteria(class->lab) ? "manual mark, " : "",
               class_uncounted_text(class).text);
    puts("");
}

static void print_cells(const StringList *changes) {
    printf("\n%s\n", changes->count ? "Scores that differ from the export:"
                                    : "No score differs from the export.");
    for (size_t i = 0; i < changes->count && i < MAX_NOTES_PER_KIND; i++)
        print_line("", changes->items[i]);
    if (changes->count > MAX_NOTES_PER_KIND)
        printf("  and %zu more, in " CHANGES_FILE "\n", changes->count - MAX_NOTES_PER_KIND);
}

static void print_gradebook(const Class *class, const char *folder, const Gradebook *book,
                            const Uploads *uploads) {
    double points = lab_points(class->lab);
    printf("To upload: %s/" GRADEBOOK_FILE ", with %s in the column \"%s\"", folder,
           format_plural(uploads->scores, "score").text, gradebook_heading(book));
    if (book->points > 0 && book->points != points)
        printf(", scaled from %g points to its %g", points, book->points);
    if (uploads->comments)
        printf(", and %s", format_plural(uploads->comments, "feedback comment").text);
    puts(". " CHANGES_FILE " lists every changed cell.");
}

void class_print_outcome(const Class *class, const char *folder, const MarkSettings *settings,
                         const Uploads *uploads) {
    // The most important kinds come last, so that they do not scroll away.
    static const char *const KINDS[] = {
        "late",     "resubmitted", "chosen",  "skipped",   "stray",     "gone",  "absent",
        "override", "replaced",    "group",   "gradebook", "feedback",  "stale", "uncompared",
        "similar",  "starter",     "missing", "ambiguous", "undecided", "failed"};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        print_kind(class, KINDS[i]);
    if (class->has_earlier_marks)
        printf("\n%s\n", class->mark_changes.count ? "Marks that moved:" : "No marks moved.");
    for (size_t i = 0; i < class->mark_changes.count; i++)
        print_line("", class->mark_changes.items[i]);
    if (settings->given.gradebook)
        print_cells(&uploads->score_changes);
    print_counts(class);
    for (size_t i = 0; i < settings->remembered.count; i++)
        printf("Also in force: %s\n", settings->remembered.items[i]);
    printf("In %s: grades.csv, notes.csv, summary.html, similar.html, feedback/ and sources/.\n",
           folder);
    if (class->lab->leaderboard.count)
        printf("The leaderboard: %s/" LEADERBOARD_PAGE_FILE " and " LEADERBOARD_TABLE_FILE ".\n",
               folder);
    if (settings->given.gradebook)
        print_gradebook(class, folder, &settings->book, uploads);
    else if (folder_has(class->folder, GRADEBOOK_FILE))
        puts(GRADEBOOK_FILE " is from an earlier run. Add --gradebook to bring it up to date.");
    if (uploads->feedback_files)
        printf("To upload: %s/" FEEDBACK_ARCHIVE_FILE ", with the feedback on %s.\n", folder,
               format_plural(uploads->feedback_files, "submission").text);
    if (uploads->lacks_feedback)
        puts("--student left everyone else out of " FEEDBACK_ARCHIVE_FILE
             ". A run without it puts them back.");
}
