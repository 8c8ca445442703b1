// In a personal lab, whose starter each submission was made from.
#include "grader/class/roster.h"

#include "grader/lab/personal.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"

#include <stdlib.h>
#include <string.h>

static bool is_known_as(const Person *person, const char *owner) {
    const char *const names[] = {person->name.text,        person->login.text,
                                 person->group.text,       person->download_id.text,
                                 person->own.starter.text, person->of_group.starter.text};
    bool is_known = person_has_alias(person, owner);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_known |= owner_is(owner, names[i]);
    return is_known;
}

static bool is_submitter(const Student *work, const char *owner) {
    return owner_is(owner, work->submitter.name) || owner_is(owner, work->submitter.id);
}

static bool is_own(const Roster *roster, const Person *person, const char *owner) {
    const Student *work = person->submission;
    bool is_known = is_submitter(work, owner);
    for (size_t i = 0; !is_known && i < roster->people.count; i++) {
        const Person *other = &roster->people.items[i];
        is_known = (other->submission == work || roster_are_teammates(person, other)) &&
                   is_known_as(other, owner);
    }
    return is_known;
}

static bool is_graded(const Person *person) {
    return person->submission && person->submission->marks;
}

static bool has_own_starter(const Roster *roster, const Person *person) {
    const char *owner = person->submission->owner;
    return owner && is_own(roster, person, owner);
}

// The caller frees it.
static char *read_graded_file(const Class *class, const Student *work) {
    char *folder = class_path(class, "received", work);
    Text bytes = {0};
    Error ignored; // it then has nobody's numbers
    folder_read(folder, work->file, LIMIT_SUBMISSION_BYTES, &bytes, &ignored);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    text_free(&bytes);
    free(folder);
    return text;
}

// The classmate who has this name, or else one who handed in a starter of this name; or NULL.
static const Person *find_by_name(const Roster *roster, const Student *work) {
    const Person *found = NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *other = &roster->people.items[i];
        const Student *theirs = other->submission;
        if (theirs == work)
            continue;
        if (is_known_as(other, work->owner) || (theirs && is_submitter(theirs, work->owner)))
            return other;
        if (!found && theirs && theirs->owner && owner_is(work->owner, theirs->owner))
            found = other;
    }
    return found;
}

// Someone outside the person's team whose starter's numbers are all in the text; or NULL. The
// starter's owner comes before those who only handed it in.
static const Person *find_by_numbers(const Roster *roster, const Person *person, const char *text) {
    const Person *found = NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *other = &roster->people.items[i];
        const Student *theirs = other->submission;
        if (theirs && theirs->owner && (!found || found->submission->is_foreign) &&
            !*owner_missing_numbers(roster->class->lab, theirs->owner, text).text &&
            !is_own(roster, person, theirs->owner))
            found = other;
    }
    return found;
}

static const char *name_of(const Person *person) {
    return person->submission && !person->is_shared ? person->submission->key : person->name.text;
}

static void note_origin(const Roster *roster, Student *work, const Person *classmate,
                        const char *clue) {
    work->origin = classmate->submission;
    work->origin_clue = clue;
    notes_add(&work->notes, "starter", "It has the %s of the starter of a classmate, %s.", clue,
              name_of(classmate));
    // Of two files with a name that is nobody's, each gets the note above.
    if (!work->origin || !work->origin->is_foreign || !work->is_foreign)
        roster_note(roster, classmate, "starter",
                    "The file of %s has the %s of this student's starter. That does not show that "
                    "they shared it.",
                    work->key, clue);
}

static void trace_starter(const Roster *roster, const Person *person) {
    Student *work = person->submission;
    char *text = read_graded_file(roster->class, work);
    Phrase missing = {0};
    if (work->owner && work->score < work->max_score - lab_manual_points(roster->class->lab))
        missing = owner_missing_numbers(roster->class->lab, work->owner, text);
    if (*missing.text)
        notes_add(&work->notes, "starter", "It lacks %s, from the starter of \"%s\". It earned %g.",
                  missing.text, work->owner, work->score);
    const Person *classmate = NULL;
    if (work->is_foreign && work->owner && (classmate = find_by_name(roster, work)))
        note_origin(roster, work, classmate, "name");
    else if ((!work->owner || *missing.text) && (classmate = find_by_numbers(roster, person, text)))
        note_origin(roster, work, classmate, "numbers");
    free(text);
}

void roster_trace_starters(const Roster *roster) {
    if (!lab_is_personal(roster->class->lab))
        return;
    const Person *people = roster->people.items;
    for (size_t i = 0; i < roster->people.count; i++)
        if (is_graded(&people[i]))
            people[i].submission->is_foreign = !has_own_starter(roster, &people[i]);
    for (size_t i = 0; i < roster->people.count; i++) {
        size_t first = 0; // of those who share the submission
        while (people[first].submission != people[i].submission)
            first++;
        if (first == i && is_graded(&people[i]) && people[i].submission->file)
            trace_starter(roster, &people[i]);
    }
}

bool roster_check_owner(const Roster *roster, const Person *person) {
    const Student *work = person->submission;
    if (!work->is_foreign)
        return true;
    if (!work->owner)
        roster_note(roster, person, "undecided",
                    "It has no line \"" OWNER_LINE
                    " NAME\", so it has no mark yet. As the practice "
                    "starter it earned %g. If the line was lost, put it back in the submission; or "
                    "give a score in the overrides.",
                    work->score);
    else
        roster_note(
            roster, person, "undecided",
            "It is made from the starter of \"%s\", so it has no mark yet. It earned %g. In "
            "the overrides, give that name as starter if it is theirs, or else a score.",
            work->owner, work->score);
    return false;
}
