// summary.html. It has no script, and shows no student's name until a section is expanded, so that
// it can be projected in a lecture.
#include "grader/class/mistakes.h"

#include "grader/results/results.h"
#include "tracer/base/phrase.h"
#include "tracer/base/utf8.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 10, TALLEST_BAR = 150, MAX_MISTAKES_SHOWN = 8 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    "body{font:17px/1.5 Inter,system-ui,sans-serif;color:#1f2937;max-width:58em;margin:2em auto;"
    "padding:0 1em}\n"
    "h1{margin-bottom:0}h2{margin-top:1.8em}h3{margin:1.6em 0 .4em}\n"
    "small,.faint,th{color:#64748b;font-weight:400}\n"
    ".spread{display:flex;gap:8px;align-items:flex-end;text-align:center}.spread>div{flex:1}\n"
    ".spread i{display:block;background:#0072b2;border-radius:4px 4px 0 0}\n"
    ".spread small{display:block;border-top:1px solid #94a3b8}\n"
    "table{border-collapse:collapse;width:100%}\n"
    "td,th{text-align:left;padding:.3em .8em .3em 0;border-bottom:1px solid #e2e8f0}\n"
    ".share{background:#e2e8f0;border-radius:4px;min-width:14em}\n"
    ".share i{display:block;height:.8em;background:#0072b2;border-radius:4px}\n"
    "pre{font:14px/1.45 'DejaVu Sans Mono',monospace;background:#f1f5f9;padding:.8em;margin:.4em 0;"
    "border-radius:6px;overflow-x:auto}\n"
    "summary{cursor:pointer;color:#0072b2;margin:.4em 0}\n</style>\n";

// Escapes `text`. All text from a student or a rubric must go through this.
static void add(Text *page, const char *before, const char *text, const char *after) {
    text_print(page, "%s", before);
    utf8_add_markup(page, text);
    text_print(page, "%s", after);
}

static int by_value(const void *one, const void *other) {
    double first = *(const double *)one, second = *(const double *)other;
    return (first > second) - (first < second);
}

static void add_histogram(Text *page, const double *scores, size_t count, double points) {
    size_t bins[BINS + 1] = {0}, fullest = 1;
    for (size_t i = 0; i < count; i++) {
        size_t *bin = &bins[(size_t)fmax(0, fmin(BINS, BINS * scores[i] / points))];
        fullest = ++*bin > fullest ? *bin : fullest;
    }
    text_print(page, "<div class=\"spread\">\n");
    for (size_t i = 0; i <= BINS; i++)
        text_print(page, "<div>%s<i style=\"height:%zupx\"></i><small>%g%s</small></div>\n",
                   bins[i] ? format_count(bins[i]).text : "", TALLEST_BAR * bins[i] / fullest,
                   points * (double)i / BINS, i < BINS ? "+" : "");
    text_print(page, "</div>\n");
}

// Returns the number of students who are counted.
static size_t add_distribution(Text *page, const Class *class) {
    double *scores = alloc_zeroed(class->students.count, sizeof *scores), sum = 0;
    size_t count = 0, graded = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        graded += class->students.items[i].marks != NULL;
        if (student_is_counted(&class->students.items[i]))
            sum += scores[count++] = class->students.items[i].score;
    }
    text_print(page, "<h2>Scores</h2>\n<p>%zu of %s graded.%s", graded,
               format_plural(class->students.count, "student").text,
               class_uncounted_text(class).text);
    if (count > 0) {
        qsort(scores, count, sizeof *scores, by_value);
        text_print(
            page,
            " The median is <b>%g</b> and the mean <b>%.1f</b>, out of %g, before any %slate "
            "penalty or override.</p>\n",
            (scores[(count - 1) / 2] + scores[count / 2]) / 2, sum / (double)count,
            lab_points(class->lab), lab_has_manual_criteria(class->lab) ? "manual mark, " : "");
        add_histogram(page, scores, count, lab_points(class->lab));
    }
    free(scores);
    return count;
}

static void add_criteria(Text *page, const Class *class, size_t graded) {
    text_print(page, "<h2>By criterion</h2>\n<table><tr><th><th>Mean<th><th>Full marks\n");
    for (size_t i = 0; i < class->lab->criteria.count; i++) {
        const Criterion *criterion = &class->lab->criteria.items[i];
        if (criterion->kind == CRITERION_MANUAL) {
            add(page, "<tr><td>", criterion->name,
                "<td colspan=\"3\">A person marks this, so it is in no score on this page. See "
                "grades.csv.\n");
            continue;
        }
        double sum = 0;
        size_t full = 0;
        for (size_t j = 0; j < class->students.count; j++) {
            const Student *student = &class->students.items[j];
            const double *marks = student_is_counted(student) ? student->marks : NULL;
            sum += marks ? fmax(0, marks[i]) : 0;
            full += marks && marks[i] >= criterion->points;
        }
        double mean = sum / (double)graded;
        add(page, "<tr><td>", criterion->name, "");
        text_print(page,
                   "<td>%.1f of %g<td><div class=\"share\"><i style=\"width:%.0f%%\"></i></div>"
                   "<td>%zu of %zu\n",
                   mean, criterion->points, fmin(100, 100 * mean / criterion->points), full,
                   graded);
    }
    text_print(page, "</table>\n");
}

static void add_page_link(Text *page, const Student *student) {
    text_print(page, "<p><a href=\"feedback/");
    for (const char *byte = student->key; *byte; byte++)
        text_print(page, strchr(NAME_LETTERS, *byte) ? "%c" : "%%%02X", (unsigned char)*byte);
    text_print(page, "/" FAILURE_PAGE_FILE "\">Open this example in the viewer</a></p>\n");
}

static void add_mistakes(Text *page, const Class *class) {
    CommonMistakes mistakes = mistakes_find(class);
    text_print(page, "<h2>The most common mistakes</h2>\n%s",
               mistakes.count ? "" : "<p>None.</p>\n");
    for (size_t i = 0; i < mistakes.count && i < MAX_MISTAKES_SHOWN; i++) {
        const CommonMistake *mistake = &mistakes.items[i];
        mistake->title[0] = (char)toupper((unsigned char)mistake->title[0]);
        add(page, "<h3>", mistake->title, "");
        text_print(page, " <small>%s</small></h3>\n",
                   format_plural(mistake->count, "student").text);
        if (*mistake->feedback)
            add(page, "<pre>", mistake->feedback, "</pre>\n");
        if (mistake->has_page)
            add_page_link(page, mistake->example);
        add(page, "<details><summary>Show this example in a lecture</summary><pre>cd feedback/",
            mistake->example->key, "\n");
        add(page, "", *mistake->view ? mistake->view : "cat " FEEDBACK_FILE, "</pre></details>\n");
    }
    mistakes_free(&mistakes);
}

static void add_notes(Text *page, const ClassNotes *notes) {
    for (size_t i = 0; i < notes->count; i++)
        add(page, "<div>", notes->items[i].text, "</div>");
}

static void add_students(Text *page, const Class *class) {
    text_print(page, "<h2>Students</h2>\n");
    if (class->mark_changes.count) {
        text_print(page, "<details><summary>Marks that moved in this run: %zu</summary>\n",
                   class->mark_changes.count);
        for (size_t i = 0; i < class->mark_changes.count; i++)
            add(page, "<div>", class->mark_changes.items[i], "</div>\n");
        text_print(page, "</details>\n");
    }
    text_print(page, "<details><summary>Each student, with notes</summary>\n"
                     "<table><tr><th>Student<th>Id<th>Earned<th>Notes\n");
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        add(page, "<tr><td>", student->submitter.name, "");
        add(page, "<td>", student->submitter.id, "");
        add(page, "<td>", student->marks ? phrase("%g", student->score).text : "none", "<td>");
        add_notes(page, &student->notes);
        text_print(page, "\n");
    }
    text_print(page, "</table>\n");
    add_notes(page, &class->notes);
    text_print(page, "</details>\n");
}

bool class_write_summary(const Class *class, Error *error) {
    Text page = {0};
    text_print(&page, "%s", HEAD);
    add(&page, "<title>", class->lab->name, "</title>\n");
    add(&page, "<h1>", class->lab->title, "</h1>\n");
    add(&page, "<div class=\"faint\">", class->lab->name, ", graded with ");
    add(&page, "", text_string(&class->compiler_name), "</div>\n");
    size_t graded = add_distribution(&page, class);
    if (graded > 0) {
        add_criteria(&page, class, graded);
        add_mistakes(&page, class);
    }
    add_students(&page, class);
    bool is_written = folder_write(class->folder, "summary.html", page.bytes, page.length, error);
    text_free(&page);
    return is_written;
}
