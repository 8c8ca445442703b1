// Decides whose each submission is. Where that is in doubt, nobody gets it, and a note says why.
#include "grader/class/roster.h"

#include "grader/lab/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char TWO_SUBMISSIONS[] = "more than one submission could be theirs";

typedef bool (*PersonTest)(const Roster *roster, const Person *person, const Submitter *submitter);

static bool has_same_ids(const Roster *roster, const Submitter *submitter) {
    return submitter->platform && submitter->platform == roster->platform;
}

// A quiz's download joins the name and the id, and keeps only the name's ASCII letters and digits.
static bool took_quiz(const Person *person, const Submitter *submitter) {
    if (!*person->id.text || !text_ends_with(submitter->id, person->id.text))
        return false;
    int digits = (int)(strlen(submitter->id) - strlen(person->id.text));
    char *given = text_format("%s%.*s", submitter->name, digits, submitter->id);
    char *ascii = name_filter(person->name.text, NAME_LETTERS " ");
    bool is_same = names_agree(given, ascii) ||
                   names_agree_without_accents(given, person->name.text) ||
                   (!digits && !given[strspn(given, "_-")] && !ascii[strspn(ascii, " ")]);
    free(ascii);
    free(given);
    return is_same;
}

// Whether the name in the download is the person's own, and not their group's.
static bool has_own_name(const Person *person, const Submitter *submitter) {
    char *ascii = name_filter(person->name.text, NAME_LETTERS " ");
    bool is_own =
        strcmp(person->name.text, person->id.text) == 0 ||
        name_is_within(person->name.text, submitter->name) || names_agree(ascii, submitter->name) ||
        names_agree_without_accents(person->name.text, submitter->name) ||
        // With anonymous marking, Moodle calls everyone "Participant".
        names_agree(person->name.text, phrase("%s %s", submitter->name, submitter->id).text);
    free(ascii);
    return is_own;
}

// What is left of a Blackboard title with an underscore is in front of every username.
static bool ends_with_login(const Roster *roster, const Person *person, const char *name) {
    if (!*person->login.text || !text_ends_with(name, phrase("_%s", person->login.text).text))
        return false;
    size_t length = strlen(name) - strlen(person->login.text);
    for (size_t i = 0; i < roster->class->students.count; i++)
        if (strncmp(roster->class->students.items[i].submitter.name, name, length) != 0)
            return false;
    return true;
}

static bool has_download_id(const Person *person, const Submitter *submitter) {
    return *person->download_id.text && *submitter->id;
}

// If both sides have the platform's id, that decides: two students may share a name.
static bool is_submitter(const Roster *roster, const Person *person, const Submitter *submitter) {
    if (submitter->platform == PLATFORM_BLACKBOARD && *person->login.text)
        return strcasecmp(person->login.text, submitter->name) == 0 ||
               ends_with_login(roster, person, submitter->name);
    if (!has_same_ids(roster, submitter)) {
        if (has_download_id(person, submitter))
            return strcmp(person->download_id.text, submitter->id) == 0 &&
                   (submitter->platform != PLATFORM_MOODLE || has_own_name(person, submitter));
        char *name = name_normalize(submitter->name);
        bool is_same = strings_contain(&person->aliases, name);
        free(name);
        return is_same;
    }
    if (submitter->question)
        return took_quiz(person, submitter);
    // Moodle's number may be a group's, and the first of three on Canvas may end a group's name.
    bool needs_name = submitter->platform == PLATFORM_MOODLE || submitter->has_third_number;
    if (*submitter->id && strcmp(person->id.text, submitter->id) == 0)
        return !needs_name || has_own_name(person, submitter) ||
               (submitter->platform == PLATFORM_CANVAS &&
                names_agree(person->group.text, submitter->name));
    return submitter->has_third_number &&
           strcmp(person->id.text, phrase("%" PRIu64, submitter->attachment).text) == 0 &&
           names_agree(person->group.text, phrase("%s%s", submitter->name, submitter->id).text);
}

// A group's name without what Moodle changes or removes in a file's name. Other punctuation stays,
// because "Team 1.1" is not "Team 11".
static char *clean_group_name(const char *name) {
    Text clean = {0};
    for (; *name; name++) {
        if (text_starts_with(name, "amp;"))
            name += strlen("amp");
        else if (!strchr(" _&<>\"`|':\\/", *name))
            text_add(&clean, name, 1);
    }
    return text_take(&clean);
}

static bool is_in_named_group(const Roster *roster, const Person *person,
                              const Submitter *submitter) {
    (void)roster;
    char *one = clean_group_name(person->group.text), *other = clean_group_name(submitter->name);
    bool is_same = *one && strcasecmp(one, other) == 0;
    free(other);
    free(one);
    return is_same;
}

static bool is_in_canvas_group(const Roster *roster, const Person *person,
                               const Submitter *submitter) {
    (void)roster;
    return names_agree(person->group.text, submitter->name);
}

// Counts the people who pass the test, or their groups. `*found` is one of them.
static size_t count_matches(const Roster *roster, PersonTest test, bool counts_groups,
                            const Submitter *submitter, Person **found) {
    size_t count = 0;
    for (size_t i = 0; i < roster->people.count; i++) {
        Person *person = &roster->people.items[i];
        if (test(roster, person, submitter) &&
            !(count && counts_groups && roster_are_teammates(*found, person))) {
            *found = person;
            count++;
        }
    }
    return count;
}

// Whose one submission is.
typedef struct {
    Person *person;    // the submitter, or any member of the group; or NULL
    bool is_of_group;  // it is named after the group
    bool is_shareable; // it is a person's, and counts for teammates who have none
    bool is_tied;      // it matches more than one
} Claim;

static Claim claim_canvas(Roster *roster, Student *student, Person *person) {
    const Submitter *submitter = &student->submitter;
    bool is_of_group = names_agree(person->group.text, submitter->name) ||
                       strcmp(person->id.text, submitter->id) != 0;
    Person *member = NULL;
    size_t groups = is_of_group || names_agree(person->name.text, submitter->name)
                        ? 0
                        : count_matches(roster, is_in_canvas_group, true, submitter, &member);
    if (groups > 1)
        return (Claim){.is_tied = true};
    if (groups == 1) {
        roster->has_unclaimed_work = true;
        notes_add(&student->notes, "group",
                  "It has the id of %s, who is not in %s. Only that group's members have its mark.",
                  person->name.text, member->group.text);
        return (Claim){member, .is_of_group = true};
    }
    if (is_of_group || has_own_name(person, submitter))
        return (Claim){person, is_of_group, .is_shareable = !is_of_group};
    // Canvas names a group's files after the group, with the id of one member.
    roster->has_unclaimed_work = true;
    notes_add(&student->notes, "group",
              "It has the id of %s, but not that name, so it may be a group's. Only that student "
              "has its mark. To give it to the other members, list them with --groups.",
              person->name.text);
    return (Claim){.person = person};
}

static Claim find_claim(Roster *roster, Student *student) {
    const Submitter *submitter = &student->submitter;
    Person *person = NULL, *member = NULL;
    size_t people = count_matches(roster, is_submitter, false, submitter, &person);
    bool is_by_id = has_same_ids(roster, submitter);
    if (people == 1 && is_by_id && submitter->platform == PLATFORM_CANVAS && !submitter->question)
        return claim_canvas(roster, student, person);
    size_t groups = count_matches(roster, is_in_named_group, true, submitter, &member);
    if (people == 1 &&
        (groups == 0 || (is_by_id && roster->book && roster->book->group_column == CSV_NO_COLUMN)))
        return (Claim){person, .is_shareable = submitter->platform != PLATFORM_MOODLE};
    if (groups == 1 && (people == 0 || roster_are_teammates(person, member)))
        return (Claim){member, .is_of_group = true};
    return (Claim){.is_tied = people + groups > 1};
}

static void give(Person *person, Student *student, bool is_shared) {
    if (person->submission || person->doubt)
        person->doubt = TWO_SUBMISSIONS;
    person->submission = person->doubt ? NULL : student;
    person->is_shared = is_shared && !person->doubt;
}

// A person's own submission comes before a teammate's.
static void assign(const Roster *roster, const Claim *claims, Person *person) {
    const Class *class = roster->class;
    for (int pass = 0; pass < 2 && !person->submission && !person->doubt; pass++) {
        for (size_t i = 0; i < class->students.count; i++) {
            const Claim *claim = &claims[i];
            bool is_teammate = claim->person && roster_are_teammates(claim->person, person);
            if (pass == 0 ? claim->person == person || (is_teammate && claim->is_of_group)
                          : is_teammate && claim->is_shareable)
                give(person, &class->students.items[i], claim->is_of_group || pass == 1);
        }
    }
    // Two of Moodle's groups may have one name.
    if (person->is_shared && person->row &&
        csv_matches("No submission*", csv_cell(person->row, roster->book->status_column))) {
        person->submission = NULL;
        person->is_shared = false;
        person->doubt =
            "their group's name is on a submission, but the worksheet says they have none";
    }
}

static bool is_claimed(const Roster *roster, const Student *student) {
    for (size_t i = 0; i < roster->people.count; i++)
        if (roster->people.items[i].submission == student)
            return true;
    return false;
}

static const char *name_or_both(const Roster *roster, const Submitter *submitter) {
    for (size_t i = 0; i < roster->people.count; i++)
        if (has_download_id(&roster->people.items[i], submitter))
            return "id and name";
    return "name";
}

static void note_unclaimed(Roster *roster, Student *student, const Claim *claim) {
    const Submitter *submitter = &student->submitter;
    roster->has_unclaimed_work = true;
    if (claim->person)
        return;
    const char *compared = !has_same_ids(roster, submitter) ? name_or_both(roster, submitter)
                           : submitter->platform == PLATFORM_CANVAS && !submitter->question &&
                                   !submitter->has_third_number
                               ? "id"
                               : "id and name";
    notes_add(
        &student->notes, "gradebook",
        "%s of the gradebook has this %s. If it is a group's, list the members with --groups. If "
        "not, copy its score from grades.csv to the student's row in the overrides.",
        claim->is_tied ? "More than one row" : "No row", compared);
}

static bool is_matched_by_name(const Roster *roster, const Person *person) {
    if (!person->row || !person->submission || person->is_shared)
        return false;
    const Submitter *submitter = &person->submission->submitter;
    return !has_same_ids(roster, submitter) && !has_download_id(person, submitter) &&
           !(submitter->platform == PLATFORM_BLACKBOARD && *person->login.text) &&
           names_agree(person->name.text, submitter->name);
}

static void note_matches_by_name(const Roster *roster) {
    static const char *const SURE_WAYS[] = {
        [PLATFORM_NONE] = "name each folder after a login or an email address",
        [PLATFORM_CANVAS] = "give Canvas's own export",
        [PLATFORM_MOODLE] = "give the assignment's grading worksheet",
        [PLATFORM_BLACKBOARD] = "export the usernames too",
        [PLATFORM_D2L] = "give --groups a file with the columns login, download_id and group"};
    size_t count = 0;
    CoursePlatform platform = PLATFORM_NONE;
    for (size_t i = 0; i < roster->people.count; i++) {
        if (is_matched_by_name(roster, &roster->people.items[i])) {
            platform = roster->people.items[i].submission->submitter.platform;
            count++;
        }
    }
    if (count)
        notes_add(&roster->class->notes, "gradebook",
                  "%s matched by name alone, so a mark could go to a namesake. To be sure, %s.",
                  format_plural(count, "submission").text, SURE_WAYS[platform]);
}

void roster_match(Roster *roster) {
    Class *class = roster->class;
    size_t listed = roster->people.count;
    Claim *claims = alloc_zeroed(class->students.count, sizeof *claims);
    for (size_t i = 0; i < class->students.count; i++)
        claims[i] = find_claim(roster, &class->students.items[i]);
    for (size_t i = 0; i < listed; i++)
        assign(roster, claims, &roster->people.items[i]);
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        if (is_claimed(roster, student))
            continue;
        if (roster->book)
            note_unclaimed(roster, student, &claims[i]);
        roster_add_submitter(roster, student);
    }
    note_matches_by_name(roster);
    free(claims);
}
