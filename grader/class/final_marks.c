// Each person's final mark: what the work earned, less any late penalty, unless it is overridden.
#include "grader/class/roster.h"

#include "tracer/base/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double HUNDRED = 100;

static const char *const STANDING_NAMES[] = {[STANDING_ABSENT] = "absent",
                                             [STANDING_MARKED] = "marked",
                                             [STANDING_EXCUSED] = "excused",
                                             [STANDING_OPEN] = "open"};

static bool has_note(const Student *student, const char *kind) {
    for (size_t i = 0; i < student->notes.count; i++)
        if (strcmp(student->notes.items[i].kind, kind) == 0)
            return true;
    return false;
}

bool student_is_ungraded(const Student *student) {
    return (student->file && !student->marks) || has_note(student, "failed");
}

static const char *exported_cell(const Roster *roster, const Person *person) {
    return roster->book && person->row ? csv_cell(person->row, roster->book->column) : "";
}

// What a person's own row gives comes before what their group's row gives.
static Override merge_overrides(const Person *person) {
    Override merged = {.score = NAN, .extension = 0, .days_late = NAN};
    const Override *const rows[] = {&person->of_group, &person->own};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Override *row = rows[i];
        if (!row->reason)
            continue;
        if (row->is_excused || !isnan(row->score)) {
            merged.score = row->score;
            merged.is_excused = row->is_excused;
            merged.reason = row->reason;
        }
        merged.extension = isnan(row->extension) ? merged.extension : row->extension;
        merged.days_late = isnan(row->days_late) ? merged.days_late : row->days_late;
    }
    return merged;
}

bool roster_check_penalty(const Roster *roster, Error *error) {
    bool is_known =
        roster->worksheet || (roster->book && roster->book->status_column != CSV_NO_COLUMN);
    bool is_given = false;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        const Submitter *submitter = person->submission ? &person->submission->submitter : NULL;
        is_given |= !isnan(merge_overrides(person).days_late);
        is_known |= submitter && submitter->platform == PLATFORM_CANVAS && !submitter->question;
    }
    if (is_known || roster->penalty.percent == 0)
        return true;
    notes_add(&roster->class->notes, "gradebook",
              "This download does not say who was late, so everyone with no days_late in the "
              "overrides counts as on time.");
    return is_given ||
           error_set(error,
                     "there is a late penalty, but this download does not say who was late. Give "
                     "Moodle's grading worksheet with --gradebook, or days_late in the overrides, "
                     "or --late-penalty 0");
}

static Lateness find_lateness(const Roster *roster, const Person *person,
                              const Override *override) {
    if (!isnan(override->days_late))
        return (Lateness){override->days_late > 0 ? LATENESS_MEASURED : LATENESS_NONE,
                          override->days_late};
    if (person->submission->submitter.is_late)
        return (Lateness){.kind = LATENESS_UNMEASURED};
    const char *status = worksheet_status(roster, person);
    return status ? lateness_from_status(status) : (Lateness){.kind = LATENESS_UNKNOWN};
}

static Phrase describe_lateness(Lateness lateness) {
    const double hours = 24;
    if (lateness.kind == LATENESS_OVERDUE)
        return phrase("The worksheet says that it is overdue");
    if (lateness.kind != LATENESS_MEASURED)
        return phrase("It was handed in late");
    return phrase("It was handed in %.3g %s late", lateness.days * (lateness.days < 1 ? hours : 1),
                  lateness.days < 1   ? "hours"
                  : lateness.days > 1 ? "days"
                                      : "day");
}

static void mark_work(const Roster *roster, Person *person, const Override *override) {
    static const char *const DOUBTS[] = {
        [LATENESS_UNMEASURED] = "It was late, but the platform does not say by how much",
        [LATENESS_UNREADABLE] = "The worksheet's status may say that it was late",
        [LATENESS_OVERDUE] = "The worksheet says that it is overdue, but not when it was written",
        [LATENESS_UNKNOWN] = "The last worksheet does not say whether this work was late"};
    const char *status = worksheet_status(roster, person);
    if (status && status_is_draft(status))
        roster_note(roster, person, "gradebook", "It is a draft, which was never submitted.");
    Lateness lateness = find_lateness(roster, person, override);
    double percent = late_penalty_percent(&roster->penalty, lateness, override->extension);
    double earned = person->score, points = lab_points(roster->class->lab);
    Phrase late = describe_lateness(lateness);
    if (isnan(percent)) {
        person->standing = STANDING_OPEN;
        roster_note(roster, person, "undecided",
                    "%s, so it has no mark yet. It earned %g. In the overrides, give days_late, or "
                    "the extension 'all'.",
                    DOUBTS[lateness.kind], earned);
    } else if (percent > 0) {
        person->score = fmax(0, round(earned * HUNDRED - percent * points) / HUNDRED);
        person->adjustment = phrase("%s. The penalty is %g%% of the lab's points, so %g became %g.",
                                    late.text, percent, earned, person->score);
        roster_note(roster, person, "late", "%s", person->adjustment.text);
    } else if (lateness.kind == LATENESS_MEASURED || lateness.kind == LATENESS_UNMEASURED ||
               lateness.kind == LATENESS_OVERDUE) {
        roster_note(roster, person, "late", "%s. No points were deducted for that%s.", late.text,
                    override->extension > 0 ? ", because of an extension" : "");
    }
}

// Adds what a person has marked, before any late penalty. There is no final mark until all of it
// is.
static void mark_with_manual_criteria(const Roster *roster, Person *person,
                                      const Override *override) {
    const Lab *lab = roster->class->lab;
    Text given = {0}, pending = {0};
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        double mark = overrides_mark(person, i);
        if (mark >= 0) {
            person->score += mark;
            text_print(&given, "%s%g of %g for \"%s\"", given.length ? ", " : "", mark,
                       criterion->points, criterion->name);
        } else if (criterion->kind == CRITERION_MANUAL) {
            text_print(&pending, "%s\"%s\"", pending.length ? ", " : "", criterion->name);
        }
    }
    double earned = person->score;
    if (pending.length) {
        person->standing = STANDING_OPEN;
        roster_note(roster, person, "undecided",
                    "It has no mark yet. Pending: %s. Give each in the overrides, in a column of "
                    "that name.",
                    pending.bytes);
    } else {
        mark_work(roster, person, override);
    }
    if (given.length && !pending.length) {
        Phrase total = phrase("%s%sWith the marks that a person gave, your work earned %g",
                              person->adjustment.text, *person->adjustment.text ? " " : "", earned);
        bool has_room = strlen(total.text) + given.length + sizeof ": ." <= sizeof total.text;
        person->adjustment =
            phrase("%s%s%s.", total.text, has_room ? ": " : "", has_room ? given.bytes : "");
    }
    text_free(&given);
    text_free(&pending);
}

static void note_reasons(const Roster *roster, const Person *person, const Override *override) {
    const Student *work = person->submission;
    Phrase earned =
        work && work->marks ? phrase(" The work earned %g.", work->score) : phrase("%s", "");
    if (override->reason)
        roster_note(roster, person, "override", "You gave %s: %s.%s",
                    override->is_excused ? "an excuse" : phrase("%g", override->score).text,
                    override->reason, earned.text);
    const Override *const rows[] = {&person->of_group, &person->own};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i]->reason && rows[i]->reason != override->reason)
            roster_note(roster, person, "override", "%s.", rows[i]->reason);
}

// Having no submission counts as 0 in a term's total, so it must be certain.
static void mark_absence(const Roster *roster, Person *person, const char *cell) {
    const char *caveat =
        gradebook_is_mark(cell)      ? " To count its mark in a total, put it in the overrides."
        : roster->has_unclaimed_work ? " Another note is about work that may be theirs."
                                     : "";
    person->standing = person->doubt || *caveat ? STANDING_OPEN : STANDING_ABSENT;
    if (person->doubt)
        roster_note(roster, person, "undecided", "No mark was given, because %s.", person->doubt);
    else if (*person->name.text)
        notes_add(&roster->class->notes, "absent", "%s has no submission%s.%s", person->name.text,
                  person->row ? ", so that row of the gradebook is unchanged" : "", caveat);
}

static void settle(const Roster *roster, Person *person) {
    Override override = merge_overrides(person);
    const Student *work = person->submission;
    const char *cell = exported_cell(roster, person);
    note_reasons(roster, person, &override);
    if (override.reason) {
        person->standing = override.is_excused ? STANDING_EXCUSED : STANDING_MARKED;
        person->score = override.score;
        if (!override.is_excused)
            person->adjustment = phrase("Your instructor set the mark to %g.", override.score);
    } else if (work && work->marks && !student_is_ungraded(work) &&
               roster_check_owner(roster, person)) {
        double points = lab_points(roster->class->lab);
        person->standing = STANDING_MARKED;
        // A result that --student left out of date may be from a rubric with other points.
        person->score = work->max_score > 0 && work->max_score != points
                            ? work->score * points / work->max_score
                            : work->score;
        mark_with_manual_criteria(roster, person, &override);
    } else if (work) {
        person->standing = STANDING_OPEN;
        if (work->submitter.is_late)
            roster_note(roster, person, "late", "It was handed in late.");
    } else if (gradebook_is_excused(cell)) {
        person->standing = STANDING_EXCUSED;
    } else {
        mark_absence(roster, person, cell);
    }
}

void roster_settle(Roster *roster) {
    roster_trace_starters(roster);
    for (size_t i = 0; i < roster->people.count; i++)
        settle(roster, &roster->people.items[i]);
}

// A long name may have been cut in the middle of a character.
static json_t *json_name(const char *text) {
    char *repaired = utf8_repair(text, strlen(text));
    json_t *value = json_string(repaired);
    free(repaired);
    return value;
}

Standing roster_final_standing(const Roster *roster, const Person *person) {
    const Student *work = person->submission;
    if (gradebook_is_excused(exported_cell(roster, person)))
        return STANDING_EXCUSED;
    bool is_stale = work && has_note(work, "stale") && !merge_overrides(person).reason;
    return is_stale ? STANDING_OPEN : person->standing;
}

json_t *roster_describe(const Roster *roster, const Person *person) {
    const Submitter *submitter = person->is_listed ? NULL : &person->submission->submitter;
    // The other platforms' numbers differ from one assignment to the next, or are in no gradebook.
    bool has_lasting_id = (submitter ? submitter->platform : roster->platform) == PLATFORM_CANVAS;
    const Student *work = person->submission;
    Standing standing = roster_final_standing(roster, person);
    return json_pack("{so so so ss ss so}", "name", json_name(person->name.text), "id",
                     json_name(has_lasting_id ? person->id.text : ""), "login",
                     json_name(person->login.text), "submission",
                     work && !person->is_shared ? work->key : "", "standing",
                     STANDING_NAMES[standing], "score",
                     standing == STANDING_MARKED ? json_real(person->score) : json_null());
}

bool roster_save(const Roster *roster, Error *error) {
    const Lab *lab = roster->class->lab;
    json_t *people = json_array(), *unmatched = json_array();
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        // With a gradebook, a submission that matches no row is not a further student.
        if (!person->is_listed || *person->name.text)
            json_array_append_new(person->is_listed || !roster->book ? people : unmatched,
                                  roster_describe(roster, person));
    }
    return class_save(roster->class, FINAL_MARKS_FILE,
                      json_pack("{si ss sf so so}", "format", FINAL_MARKS_FORMAT, "lab", lab->name,
                                "max_score", lab_points(lab), "students", people, "unmatched",
                                unmatched),
                      error);
}
