// results/KEY.json: a student's grade, with a fingerprint of all that it depends on. It is written
// last and atomically, so a student who has one is finished.
#include "grader/class/class.h"

#include "grader/results/results.h"
#include "tracer/base/bounds.h"
#include "tracer/base/phrase.h"
#include "tracer/base/utf8.h"
#include "tracer/base/version.h"
#include "tracer/host/compile/cache_root.h"
#include "tracer/platform/worker.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static Phrase record_name(const Student *student) {
    return phrase("results/%s.json", student->key);
}

static Phrase error_file_name(const Student *student) {
    return phrase("results/%s.error", student->key);
}

static void discard(const Class *class, Phrase name) {
    char *path = text_format("%s/%s", class->folder, name.text);
    folder_remove(path);
    free(path);
}

static json_t *fingerprint(const Class *class, const Student *student) {
    char *seed = utf8_repair(class->seed, strlen(class->seed));
    json_t *value =
        json_pack("{ss ss ss ss ss}", "submission", phrase("%016" PRIx64, student->digest).text,
                  "rubric", phrase("%016" PRIx64, class->lab->digest).text, "seed", seed,
                  "compiler", text_string(&class->compiler_name), "version", WARPREEL_VERSION);
    free(seed);
    return value;
}

json_t *record_grade(const Class *class, const Student *student, bool *is_current) {
    json_t *record = class_load(class, record_name(student).text),
           *now = fingerprint(class, student);
    json_t *grade = json_incref(json_object_get(record, "grade"));
    *is_current = grade && json_equal(json_object_get(record, "stamp"), now);
    json_decref(now);
    json_decref(record);
    return grade;
}

bool record_is_current(const Class *class, const Student *student) {
    bool is_current = false;
    json_decref(record_grade(class, student, &is_current));
    return is_current;
}

size_t class_plan(Class *class, const Student *only, bool regrades) {
    size_t count = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        bool is_current = student->file && record_is_current(class, student);
        student->is_pending = student->file && (only ? student == only : regrades || !is_current);
        count += student->is_pending;
        discard(class, error_file_name(student));
        if (!student->file || (student->is_pending && is_current))
            discard(class, record_name(student));
        if (!student->file)
            discard(class, phrase("feedback/%s", student->key));
    }
    return count;
}

// Feedback that lost its reel or its page to a full disk would never be written again.
static bool had_room(const Grade *grade, Error *error) {
    if (grade->kept.page_error && cache_mentions_no_room(grade->kept.page_error))
        return error_set(error, "%s", grade->kept.page_error);
    return !grade->note || !cache_mentions_no_room(grade->note) ||
           error_set(error, "%.*s", (int)strlen(grade->note) - 1, grade->note);
}

// The reason goes to standard error if the disk is too full even for that.
static void save_failure(const Class *class, const Student *student, const Error *error) {
    Error ignored;
    if (!folder_write(class->folder, error_file_name(student).text, error->message,
                      strlen(error->message), &ignored))
        fprintf(stderr, "warpreel: cannot grade %s: %s\n", student->key, error->message);
}

typedef struct {
    const Class *class;
    CaseData *case_data, *public_data; // as in GradeRequest
    LIST(size_t) pending;
    size_t done;
    ClassProgress progress;
} GradingBatch;

// Grades one student. Writes results/KEY.json, or KEY.error with the reason for a failure.
static void grade_student(void *context, size_t index) {
    const GradingBatch *batch = context;
    const Class *class = batch->class;
    const Student *student = &class->students.items[batch->pending.items[index]];
    assert(student->file);
    char *received = class_path(class, "received", student);
    char *feedback_folder = class_path(class, "feedback", student);
    char *file = text_format("%s/%s", received, student->file);
    char *reel = text_format("%s/" FAILURE_REEL_FILE, feedback_folder);
    GradeRequest request = {file,
                            class->compiler,
                            class->seed,
                            true,
                            reel,
                            FAILURE_REEL_FILE,
                            .case_data = batch->case_data,
                            .public_data = batch->public_data,
                            .write_page = class->write_page};
    Grade grade = {0};
    Error error;
    discard(class, record_name(student));
    folder_remove(feedback_folder);
    if (!folder_make(feedback_folder, &error) ||
        !grade_file(class->lab, &request, &grade, &error) || !had_room(&grade, &error) ||
        !results_save_text(&grade, feedback_folder, &error) ||
        !class_save(class, record_name(student).text,
                    json_pack("{si ss ss so so}", "format", CLASS_FORMAT, "student",
                              student->submitter.name, "id", student->submitter.id, "stamp",
                              fingerprint(class, student), "grade", results_json(&grade)),
                    &error))
        save_failure(class, student, &error);
    grade_free(&grade);
    free(reel);
    free(file);
    free(feedback_folder);
    free(received);
}

static void count_done(void *context, size_t index) {
    (void)index;
    GradingBatch *batch = context;
    batch->progress(++batch->done, batch->pending.count);
}

bool class_grade(Class *class, size_t jobs, ClassProgress progress, Error *error) {
    GradingBatch batch = {class, .progress = progress};
    for (size_t i = 0; i < class->students.count; i++)
        if (class->students.items[i].is_pending)
            *LIST_ADD(batch.pending) = i;
    if (batch.pending.count == 0)
        return true;
    batch.case_data = case_data_generate(class->lab, class->seed, NULL, error);
    Error ignored; // a grading that needs this data then tries for itself
    if (batch.case_data && strcmp(class->seed, class->lab->public_seed) != 0)
        batch.public_data = case_data_generate(class->lab, class->lab->public_seed, NULL, &ignored);
    bool is_done = batch.case_data && worker_each((WorkerTasks){grade_student, count_done, &batch,
                                                                batch.pending.count, jobs},
                                                  error);
    case_data_free(batch.case_data, class->lab->cases.count);
    case_data_free(batch.public_data, class->lab->cases.count);
    free(batch.pending.items);
    return is_done;
}

// A criterion has no mark if it is pending, or if the result is from an older rubric that lacks it.
static void read_marks(const Lab *lab, const json_t *grade, Student *student) {
    const json_t *marks = json_object_get(grade, "criteria");
    student->score = json_number_value(json_object_get(grade, "score"));
    student->max_score = json_number_value(json_object_get(grade, "max_score"));
    const char *owner = json_text(grade, "starter_of");
    student->owner = *owner ? alloc_string(owner) : NULL;
    student->marks = alloc_zeroed(lab->criteria.count, sizeof *student->marks);
    for (size_t i = 0; i < lab->criteria.count; i++) {
        student->marks[i] = NO_MARK;
        for (size_t j = 0; j < json_array_size(marks); j++) {
            const json_t *mark = json_array_get(marks, j);
            if (strcmp(json_text(mark, "name"), lab->criteria.items[i].name) == 0 &&
                json_is_number(json_object_get(mark, "score")))
                student->marks[i] = json_number_value(json_object_get(mark, "score"));
        }
    }
}

static void note_failure(const Class *class, Student *student) {
    Text why = {0};
    Error ignored;
    folder_read(class->folder, error_file_name(student).text, LIMIT_SOURCE_BYTES, &why, &ignored);
    notes_add(&student->notes, "failed", "warpreel could not grade it: %s. Run it again.",
              why.length ? why.bytes : "the grader was stopped");
    text_free(&why);
}

size_t class_collect(Class *class) {
    size_t failed = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        bool is_current = false;
        json_t *grade = record_grade(class, student, &is_current);
        if (student->is_pending && !is_current) {
            note_failure(class, student);
            failed++;
        } else if (grade) {
            read_marks(class->lab, grade, student);
        }
        if (student->file && !student->is_pending && !is_current)
            notes_add(&student->notes, "stale", "%s. Run again without --student.",
                      grade ? "This grade is out of date" : "It has not been graded yet");
        json_decref(grade);
    }
    return failed;
}
