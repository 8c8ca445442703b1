// Ranks the stored results, beside the lab's starter and solution, and writes leaderboard.csv.
#include "grader/class/leaderboard.h"

#include "grader/class/csv.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const COLOURS[] = {"Amber", "Azure",  "Bronze", "Cobalt", "Copper", "Coral",
                                      "Ember", "Golden", "Indigo", "Ivory",  "Jade",   "Lilac",
                                      "Olive", "Ruby",   "Silver", "Teal"};
static const char *const ANIMALS[] = {"Badger", "Crane", "Dolphin", "Falcon", "Gecko", "Heron",
                                      "Ibex",   "Lynx",  "Marten",  "Orca",   "Otter", "Owl",
                                      "Puffin", "Robin", "Swift",   "Wren"};

static const char STARTER_NAME[] = "The starter", SOLUTION_NAME[] = "The reference solution";

// The folder's seed is secret, so a classmate cannot work out whose it is.
static Phrase pseudonym(const Class *class, const Student *student) {
    const uint64_t least_number = 10, numbers = 90;
    uint64_t hash = hash_bytes(0, class->stored_seed, strlen(class->stored_seed));
    hash = hash_bytes(hash, student->key, strlen(student->key));
    return phrase("%s %s %" PRIu64, COLOURS[hash_word(hash, 1) % COUNT_OF(COLOURS)],
                  ANIMALS[hash_word(hash, 2) % COUNT_OF(ANIMALS)],
                  least_number + hash_word(hash, 3) % numbers);
}

// A result that is out of date may come from other inputs, so it is left out.
static void enter_student(const Class *class, Student *student, Naming naming) {
    bool is_current = false;
    json_t *grade = student_is_counted(student) ? record_grade(class, student, &is_current) : NULL;
    const json_t *entry = json_object_get(grade, "leaderboard");
    const json_t *figure = json_object_get(entry, "figure");
    const char *name = naming == NAMING_NAMES       ? student->submitter.name
                       : naming == NAMING_NICKNAMES ? json_text(entry, "nickname")
                                                    : "";
    if (is_current && json_is_integer(figure)) {
        student->board_name = *name ? phrase("%s", name) : pseudonym(class, student);
        student->board_figure = (uint64_t)json_integer_value(figure);
    }
    json_decref(grade);
}

// One of the lab's own files, on the class's inputs. Its figure is 0 if it is missing or unranked.
static bool add_landmark(const Class *class, const char *name, const char *path, Board *board,
                         uint64_t *figure, Error *error) {
    *figure = 0;
    if (board->ranked == 0 || !path_is_file(path))
        return true;
    GradeRequest request = {path, class->compiler, .seed = class->seed};
    GradingRun grading;
    bool is_run = grading_open(&grading, class->lab, &request, false, error) &&
                  grading_run_cases(&grading, NULL, error);
    if (is_run)
        *figure = ranking_compute(&grading).figure;
    grading_close(&grading);
    if (*figure)
        *LIST_ADD(board->rows) = (BoardRow){.name = phrase("%s", name), .figure = *figure};
    return is_run ||
           error_set(error, "cannot measure %s for the leaderboard: %s", path, error->message);
}

static bool add_landmarks(const Class *class, Board *board, Error *error) {
    char *starter = text_format("%s/" LAB_STARTER, class->lab->folder);
    char *solution = lab_solution_path(class->lab);
    uint64_t reference = 0;
    bool is_added = add_landmark(class, STARTER_NAME, starter, board, &board->starter, error) &&
                    add_landmark(class, SOLUTION_NAME, solution, board, &reference, error);
    free(solution);
    free(starter);
    return is_added;
}

// Every student who has another row's name gets their own pseudonym after it.
static void tell_namesakes_apart(Class *class) {
    Student *students = class->students.items;
    size_t count = class->students.count;
    bool *is_shared = alloc_zeroed(count + 1, sizeof *is_shared);
    for (size_t i = 0; i < count; i++) {
        const char *name = students[i].board_name.text;
        is_shared[i] = strcasecmp(name, STARTER_NAME) == 0 || strcasecmp(name, SOLUTION_NAME) == 0;
        for (size_t j = 0; *name && j < count; j++)
            is_shared[i] |= i != j && strcasecmp(name, students[j].board_name.text) == 0;
    }
    for (size_t i = 0; i < count; i++)
        if (is_shared[i])
            students[i].board_name =
                phrase("%s (%s)", students[i].board_name.text, pseudonym(class, &students[i]).text);
    free(is_shared);
}

void leaderboard_enter_students(Class *class, Naming naming) {
    if (!class->lab->leaderboard.count)
        return;
    for (size_t i = 0; i < class->students.count; i++)
        enter_student(class, &class->students.items[i], naming);
    tell_namesakes_apart(class);
}

// Ties are in the order of the names shown, since that of the real ones would hint at them.
static int by_figure(const void *one, const void *other) {
    const BoardRow *first = one, *second = other;
    if (first->figure != second->figure)
        return first->figure < second->figure ? -1 : 1;
    if (!first->student != !second->student)
        return first->student ? -1 : 1;
    return strcmp(first->name.text, second->name.text);
}

static void rank(Board *board) {
    BoardRow *rows = board->rows.items;
    if (board->rows.count > 0)
        qsort(rows, board->rows.count, sizeof *rows, by_figure);
    for (size_t i = 0, ahead = 0; i < board->rows.count; i++) {
        if (!rows[i].student)
            continue;
        ahead++;
        rows[i].rank = i > 0 && rows[i - 1].figure == rows[i].figure ? rows[i - 1].rank : ahead;
    }
}

double board_gain(const Board *board, const BoardRow *row) {
    return row->figure ? (double)board->starter / (double)row->figure : 0;
}

static bool write_table(const Class *class, const Board *board, Naming naming, Error *error) {
    Text out = {0};
    text_print(&out, "rank,name,%s,gain%s\n", class->lab->leaderboard.count,
               naming == NAMING_NAMES ? ",id" : "");
    for (size_t i = 0; i < board->rows.count; i++) {
        const BoardRow *row = &board->rows.items[i];
        double gain = board_gain(board, row);
        text_print(&out, "%s,", row->student ? phrase("%zu", row->rank).text : "");
        csv_add_text(&out, row->name.text);
        text_print(&out, ",%" PRIu64 ",%s", row->figure, gain > 0 ? phrase("%.2f", gain).text : "");
        if (naming == NAMING_NAMES) {
            text_print(&out, ",");
            csv_add_text(&out, row->student ? row->student->submitter.id : "");
        }
        text_print(&out, "\n");
    }
    bool is_written =
        folder_write(class->folder, LEADERBOARD_TABLE_FILE, out.bytes, out.length, error);
    text_free(&out);
    return is_written;
}

static void remove_file(const Class *class, const char *name) {
    char *path = text_format("%s/%s", class->folder, name);
    remove(path);
    free(path);
}

bool leaderboard_write(const Class *class, Naming naming, Error *error) {
    // First, so that a run that fails cannot leave real names where nicknames were asked for.
    remove_file(class, LEADERBOARD_TABLE_FILE);
    remove_file(class, LEADERBOARD_PAGE_FILE);
    if (!class->lab->leaderboard.count)
        return true;
    Board board = {0};
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        if (*student->board_name.text)
            *LIST_ADD(board.rows) =
                (BoardRow){student, student->board_name, .figure = student->board_figure};
    }
    board.ranked = board.rows.count;
    bool is_measured = add_landmarks(class, &board, error);
    rank(&board);
    bool is_written = is_measured && write_table(class, &board, naming, error) &&
                      leaderboard_write_page(class, &board, error);
    free(board.rows.items);
    return is_written;
}
