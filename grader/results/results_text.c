// What the student reads: a table of marks, feedback on each deduction, and a viewer command.
#include "grader/lab/personal.h"
#include "grader/results/results.h"
#include "tracer/base/text.h"
#include "tracer/report/printer.h"

#include <stdlib.h>
#include <string.h>

bool mark_is_hidden(const Grade *grade, const Mark *mark) {
    for (size_t i = 0; i < mark->criterion->cases.count; i++)
        if (!grade->lab->cases.items[mark->criterion->cases.items[i]].is_hidden)
            return false;
    return true;
}

Phrase mark_score_text(const Mark *mark) {
    return mark->is_pending ? phrase("?") : phrase("%g", mark->score);
}

Phrase mark_points_text(const Mark *mark) {
    return phrase("%s%g", mark->criterion->is_bonus ? "+" : "", mark->criterion->points);
}

double results_pending_points(const Grade *grade) {
    double points = 0;
    for (size_t i = 0; i < grade->lab->criteria.count; i++)
        points += grade->marks[i].is_pending ? grade->marks[i].criterion->points : 0;
    return points;
}

static Phrase describe_pending(double points) {
    if (points == 0)
        return phrase("%s", "");
    return phrase(" Pending, and not in this score: up to %g more, which a person marks.", points);
}

Phrase results_pending_text(const Grade *grade) {
    return describe_pending(results_pending_points(grade));
}

Phrase results_ranking_text(const Grade *grade, bool shows_nickname) {
    const Ranking *ranking = &grade->ranking;
    if (!grade->lab->leaderboard.count)
        return phrase("%s", "");
    if (ranking->obstacle)
        return phrase(" Leaderboard: not ranked, because %s.", ranking->obstacle);
    Phrase figure = ranking_format(grade->lab, ranking->figure);
    if (shows_nickname && *ranking->nickname.text)
        return phrase(" Leaderboard: %s, as \"%s\".", figure.text, ranking->nickname.text);
    return phrase(" Leaderboard: %s.", figure.text);
}

static int name_width(const Lab *lab) {
    int width = 0;
    for (size_t i = 0; i < lab->criteria.count; i++) {
        int length = (int)strlen(lab->criteria.items[i].name);
        width = length > width ? length : width;
    }
    return width;
}

static void print_table(const Printer *printer, const Grade *grade) {
    const Lab *lab = grade->lab;
    int width = name_width(lab);
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        TerminalStyle ink = mark->is_pending                               ? STYLE_PLAIN
                            : !mark->deduction                             ? STYLE_GREEN
                            : mark->score > 0 || mark->criterion->is_bonus ? STYLE_YELLOW
                                                                           : STYLE_RED;
        print(printer, STYLE_PLAIN, "  %-*s  ", width, mark->criterion->name);
        print(printer, ink, "%5s / %-3s", mark_score_text(mark).text, mark_points_text(mark).text);
        print(printer, mark->deduction ? STYLE_PLAIN : STYLE_FAINT, "  %s%s\n",
              mark->criterion->is_bonus ? "bonus: " : "", mark->summary);
    }
}

static void print_feedback(const Printer *printer, const Grade *grade) {
    if (grade->rejection_text) {
        print(printer, STYLE_BOLD, "\nNo points, because of %s\n",
              deduction_description(grade->deduction));
        print(printer, STYLE_PLAIN, "%s", grade->rejection_text);
    }
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        if (mark->feedback) {
            print(printer, STYLE_BOLD, "\n%s\n", mark->criterion->name);
            print(printer, STYLE_PLAIN, "%s", mark->feedback);
        }
    }
}

void results_print_text(FILE *out, const Grade *grade) {
    Printer printer = printer_begin(out, NULL);
    print(&printer, STYLE_BOLD, "%s: %s\n", grade->lab->name, grade->lab->title);
    print(&printer, STYLE_PLAIN, "%s, compiled with %s\n", grade->file, grade->compiler);
    if (grade->owner)
        print(&printer, STYLE_PLAIN,
              "The starter of %s. It counts only for them and their group.\n", grade->owner);
    else if (lab_is_personal(grade->lab) && !grade->rejection_text)
        print(&printer, STYLE_YELLOW,
              "It has no line \"" OWNER_LINE " NAME\", so it is graded as the practice starter.\n"
              "`warpreel starter` makes the one to hand in.\n");
    if (grade->numbers_warning) {
        print(&printer, STYLE_PLAIN, "\n");
        print_paragraph(&printer, 0, "%s", grade->numbers_warning);
    }
    if (!grade->rejection_text) {
        print(&printer, STYLE_PLAIN, "\n");
        print_table(&printer, grade);
    }
    print_feedback(&printer, grade);
    print(&printer, grade_is_full(grade) ? STYLE_GREEN : STYLE_BOLD, "\nScore: %g / %g\n",
          grade->score, lab_points(grade->lab));
    if (results_pending_points(grade) > 0)
        print(&printer, STYLE_PLAIN, "%s\n", results_pending_text(grade).text + 1);
    if (grade->lab->leaderboard.count)
        print(&printer, STYLE_PLAIN, "%s\n", results_ranking_text(grade, true).text + 1);
    if (grade->note)
        print(&printer, STYLE_FAINT, "%s\n", grade->note);
    kept_case_print(&printer, &grade->kept, "See the first failure");
}

// A finding has such a line already.
void results_print_problems(FILE *out, const Grade *grade) {
    for (size_t i = 0; i < grade->lab->criteria.count; i++) {
        const Mark *mark = &grade->marks[i];
        if (mark->blamed.file && !deduction_is_finding(mark->deduction))
            fprintf(out, "%s:%u: %s: %s: %s\n", mark->blamed.file, mark->blamed.line,
                    mark->deduction == DEDUCTION_INEFFICIENT ? "warning" : "error",
                    mark->criterion->name,
                    mark->summary ? mark->summary : deduction_description(mark->deduction));
    }
}

char *results_text(const Grade *grade) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = alloc_or_exit(open_memstream(&text, &size));
    results_print_text(out, grade);
    fclose(out);
    return text;
}

// Copies the text up to `start`, which is in it, and returns the line after that of `start`.
static const char *copy_and_skip_line(Text *out, const char *text, const char *start) {
    text_add(out, text, (size_t)(start - text));
    const char *end = strchr(start, '\n');
    return end ? end + 1 : start + strlen(start);
}

static const char *fill_row(Text *out, const char *text, int width, const Criterion *criterion,
                            double score) {
    char *start = text_format("  %-*s  %5s / ", width, criterion->name, "?");
    const char *row = strstr(text, start);
    free(start);
    if (!row) // a rejection has no table
        return text;
    text = copy_and_skip_line(out, text, row);
    text_print(out, "  %-*s  %5s / %-3s  %s%s\n", width, criterion->name,
               score < 0 ? "-" : phrase("%g", score).text,
               mark_points_text(&(Mark){.criterion = criterion}).text,
               criterion->is_bonus ? "bonus: " : "",
               score < 0 ? "not in this score: see your final mark" : "marked by a person");
    return text;
}

// The last one, since a submission's own output may come before it; or NULL.
static const char *find_score_line(const char *text) {
    const char *line = NULL;
    for (const char *cursor = text; (cursor = strstr(cursor, "\nScore: "));)
        line = ++cursor;
    return line;
}

char *results_text_with_marks(const Lab *lab, const char *text, double score,
                              const ManualMark *marks) {
    Text out = {0};
    double pending = 0;
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        if (criterion->kind != CRITERION_MANUAL)
            continue;
        if (marks[i].is_pending) {
            pending += criterion->points;
        } else {
            score += marks[i].score < 0 ? 0 : marks[i].score;
            text = fill_row(&out, text, name_width(lab), criterion, marks[i].score);
        }
    }
    const char *total = find_score_line(text);
    if (total) {
        text = copy_and_skip_line(&out, text, total);
        if (text_starts_with(text, "Pending"))
            text = copy_and_skip_line(&out, text, text);
        text_print(&out, "Score: %g / %g\n", score, lab_points(lab));
        if (pending > 0)
            text_print(&out, "%s\n", describe_pending(pending).text + 1);
    }
    text_print(&out, "%s", text);
    return text_take(&out);
}

char *results_text_with_final_mark(const char *text, const char *mark, bool is_ranked) {
    const char *total = find_score_line(text);
    if (!total)
        return alloc_string(text);
    Text out = {0};
    const char *score = total + strlen("Score: ");
    text = copy_and_skip_line(&out, text, total);
    text_print(&out, "The work alone: %.*s", (int)(text - score), score);
    if (text_starts_with(text, "Pending")) {
        const char *pending = text;
        text = copy_and_skip_line(&out, text, text);
        text_add(&out, pending, (size_t)(text - pending));
    }
    text_print(&out, "Your mark: %s\n", mark);
    if (!is_ranked && text_starts_with(text, "Leaderboard: ")) {
        text = copy_and_skip_line(&out, text, text);
        text_print(&out, "Leaderboard: not ranked, because the file lacks your name.\n");
    }
    text_print(&out, "%s", text);
    return text_take(&out);
}

char *results_text_with_board_name(const char *text, const char *name) {
    const char *total = find_score_line(text);
    const char *line = total ? strstr(total, "\nLeaderboard: ") : NULL;
    if (!line)
        return alloc_string(text);
    const char *end = line + 1 + strcspn(line + 1, "\n"), *nickname = strstr(line, ", as \"");
    const char *cut = nickname && nickname < end ? nickname : end - strlen(".");
    return text_format("%.*s, as \"%s\".%s", (int)(cut - text), text, name, end);
}

const char *mark_feedback(const Grade *grade, const Mark *mark) {
    return mark == grade->marks && grade->rejection_text ? grade->rejection_text : mark->feedback;
}

char *results_text_of_mark(const Grade *grade, const Mark *mark) {
    const char *feedback = mark_feedback(grade, mark);
    return text_format("%s\n%s%s", mark->summary, feedback ? "\n" : "", feedback ? feedback : "");
}

bool results_save_text(const Grade *grade, const char *folder, Error *error) {
    char *feedback = results_text(grade);
    bool is_kept = folder_write(folder, FEEDBACK_FILE, feedback, strlen(feedback), error);
    free(feedback);
    return is_kept;
}
