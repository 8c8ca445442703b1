// In a personal lab, whether a submission was made from the starter of someone who handed it in.
#include "grader/class/roster.h"

#include "grader/lab/personal.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"

#include <inttypes.h>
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

static bool is_own(const Roster *roster, const Person *person, const char *owner) {
    const Student *work = person->submission;
    bool is_known = owner_is(owner, work->submitter.name) || owner_is(owner, work->submitter.id);
    for (size_t i = 0; !is_known && i < roster->people.count; i++) {
        const Person *other = &roster->people.items[i];
        is_known = (other->submission == work || roster_are_teammates(person, other)) &&
                   is_known_as(other, owner);
    }
    return is_known;
}

// The first personal number that is nowhere in the graded file, or NULL.
static const NumberRange *find_missing_number(const Class *class, const Student *work) {
    char *folder = class_path(class, "received", work);
    Text bytes = {0};
    Error ignored; // a file that has an owner has been read before
    folder_read(folder, work->file, LIMIT_SUBMISSION_BYTES, &bytes, &ignored);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    const NumberRange *missing = NULL;
    for (size_t i = class->lab->personal.count; i-- > 0;) {
        const NumberRange *range = &class->lab->personal.items[i];
        if (!strstr(text, phrase("%" PRId64, owner_number(work->owner, range)).text))
            missing = range;
    }
    free(text);
    text_free(&bytes);
    free(folder);
    return missing;
}

bool roster_check_owner(const Roster *roster, const Person *person) {
    const Student *work = person->submission;
    if (!lab_is_personal(roster->class->lab))
        return true;
    if (!work->owner) {
        roster_note(roster, person, "undecided",
                    "It has no line \"" OWNER_LINE
                    " NAME\", so it has no mark yet. As the practice "
                    "starter it earned %g. If the line was lost, put it back in the submission; or "
                    "give a score in the overrides.",
                    work->score);
        return false;
    }
    if (!is_own(roster, person, work->owner)) {
        roster_note(
            roster, person, "undecided",
            "It is made from the starter of \"%s\", so it has no mark yet. It earned %g. In "
            "the overrides, give that name as starter if it is theirs, or else a score.",
            work->owner, work->score);
        return false;
    }
    const NumberRange *missing =
        work->score < work->max_score ? find_missing_number(roster->class, work) : NULL;
    if (missing)
        roster_note(roster, person, "starter",
                    "It lacks %s = %" PRId64 ", from the starter of \"%s\". It may be another "
                    "starter with the name changed. It earned %g.",
                    missing->name, owner_number(work->owner, missing), work->owner, work->score);
    return true;
}
