// Lists the people in a gradebook and a groups file, and finds them by name.
#include "grader/class/roster.h"

#include "grader/lab/names.h"

#include <stdlib.h>
#include <string.h>

static const char NAME[] = "|Student|Full name|Name|";
// The first of these that a row has is the person's login.
static const char *const LOGINS[] = {"|SIS Login ID|Login ID|Username|Login|",
                                     "|Email address|Email|",
                                     "|SIS User ID|User ID|ID number|Student ID|OrgDefinedId|"};

static void add_alias(Person *person, const char *first, const char *second) {
    char *joined = text_format("%s%s", first, second), *normalized = name_normalize(joined);
    if (*normalized)
        *LIST_ADD(person->aliases) = normalized;
    else
        free(normalized);
    free(joined);
}

// "Lovelace, Ada" also matches "Ada Lovelace", and an email address its part before the @.
static void add_aliases(Person *person, const char *cell) {
    size_t cut = strcspn(cell, ",@");
    char *front = alloc_substring(cell, cut);
    add_alias(person, cell, "");
    if (cell[cut])
        add_alias(person, cell[cut] == ',' ? cell + cut : "", front);
    free(front);
}

// A spreadsheet may have turned 11 into 11.0.
static Phrase clean_id(const char *id) {
    bool has_fraction = csv_matches("+([0-9])[.,]+(0)", id);
    return phrase("%.*s", (int)strcspn(id, has_fraction ? ".," : ""), id);
}

// `name` is used if the row has no column with a known heading for it.
static Person read_person(const Csv *csv, const CsvRow *row, const char *id, const char *name) {
    const char *first = csv_cell(row, csv_find(csv, "|First name|FirstName|"));
    const char *last = csv_cell(row, csv_find(csv, "|Last name|LastName|Surname|"));
    const char *full = csv_cell(row, csv_find(csv, NAME));
    Person person = {*first ? phrase("%s %s", first, last) : phrase("%s", *full ? full : name),
                     clean_id(id), .is_listed = true};
    add_alias(&person, person.id.text, "");
    add_alias(&person, last, first);
    add_aliases(&person, person.name.text);
    for (size_t i = 0; i < COUNT_OF(LOGINS); i++) {
        const char *login = csv_cell(row, csv_find(csv, LOGINS[i]));
        login += *login == '#'; // as D2L writes it
        add_aliases(&person, login);
        if (!*person.login.text)
            person.login = phrase("%s", login);
    }
    if (!*person.name.text)
        person.name = *person.login.text ? person.login : person.id;
    return person;
}

static void add_row(Roster *roster, const CsvRow *row) {
    const Gradebook *book = roster->book;
    const char *id = csv_cell(row, book->id_column), *name = "";
    if (book->platform == PLATFORM_MOODLE) {
        // The name comes second in every language, unless marking is anonymous.
        name = csv_cell(row, book->status_column == 1 || book->column == 1 ? 0 : 1);
        id += strcspn(id, "0123456789");
    } else if (book->platform == PLATFORM_CANVAS) {
        name = csv_cell(row, 0);
    }
    Person *person = LIST_ADD(roster->people);
    *person = read_person(&book->csv, row, id, name);
    person->row = row;
    person->group = phrase("%s", csv_cell(row, book->group_column));
}

bool person_has_alias(const Person *person, const char *text) {
    char *normalized = name_normalize(text);
    bool has_it = strings_contain(&person->aliases, normalized);
    free(normalized);
    return has_it;
}

// Uses the surest thing that both have, because two people may share a name.
static bool is_same_person(const Roster *roster, const Person *listed, const Person *member) {
    if (*listed->id.text && *member->id.text && roster->platform)
        return strcmp(listed->id.text, member->id.text) == 0;
    if (*listed->login.text && *member->login.text)
        return person_has_alias(listed, member->login.text) ||
               person_has_alias(member, listed->login.text);
    return person_has_alias(listed, member->name.text);
}

// Takes the member's aliases.
static bool add_member(Roster *roster, Person member, Error *error) {
    Person *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < roster->people.count; i++) {
        if (is_same_person(roster, &roster->people.items[i], &member)) {
            found = &roster->people.items[i];
            count++;
        }
    }
    if (count == 0 && !roster->book) {
        *LIST_ADD(roster->people) = member;
        return true;
    }
    strings_free(&member.aliases);
    if (count > 1)
        return error_set(error, "more than one student is called %s. Add a column of ids or logins",
                         member.name.text);
    if (found && *member.download_id.text)
        found->download_id = member.download_id;
    if (!found) {
        notes_add(&roster->class->notes, "gradebook",
                  "%s is in the groups file, but has no row in the gradebook.", member.name.text);
        roster->has_unclaimed_work = true;
    } else if (*found->group.text && *member.group.text &&
               strcmp(found->group.text, member.group.text) != 0) {
        return error_set(error, "%s is in two groups, %s and %s", member.name.text,
                         found->group.text, member.group.text);
    } else if (*member.group.text) {
        found->group = member.group;
    }
    return true;
}

static bool read_groups(Roster *roster, const char *path, const Csv *csv, Error *error) {
    size_t group = csv_find(csv, "|Group name|Group|Team|"),
           id = csv_find(csv, "|Canvas user id|ID|");
    if (group == CSV_NO_COLUMN)
        return error_set(error, "%s has no column 'group'. Its first row should be: student,group",
                         path);
    if (!roster->book && id != CSV_NO_COLUMN)
        roster->platform = roster->class->students.items[0].submitter.platform;
    for (const CsvRow *row = csv->rows.items + 1; row < csv->rows.items + csv->rows.count; row++) {
        Person member = read_person(csv, row, csv_cell(row, id), "");
        member.group = phrase("%s", csv_cell(row, group));
        member.download_id = clean_id(csv_cell(row, csv_find(csv, "|Download id|")));
        if (!*member.name.text || *csv_cell(row, csv->rows.items->count)) {
            strings_free(&member.aliases);
            return error_set(error,
                             "%s:%zu: the row should have a cell for each heading, and name "
                             "a student under 'student', 'id', 'login' or 'email'",
                             path, csv_line(csv, row));
        }
        if (!add_member(roster, member, error))
            return error_set(error, "%s:%zu: %s", path, csv_line(csv, row), error->message);
    }
    return true;
}

bool roster_read(Roster *roster, const char *groups, Error *error) {
    const Gradebook *book = roster->book;
    if (book) {
        roster->platform = book->id_column == CSV_NO_COLUMN ? PLATFORM_NONE : book->platform;
        for (size_t i = book->first_student; i < book->csv.rows.count; i++)
            add_row(roster, &book->csv.rows.items[i]);
    }
    Csv csv = {0};
    bool is_read =
        !groups || (csv_read(groups, &csv, error) && read_groups(roster, groups, &csv, error));
    csv_free(&csv);
    return is_read;
}

void roster_add_submitter(Roster *roster, Student *student) {
    Person *person = LIST_ADD(roster->people);
    *person = (Person){phrase("%s", student->submitter.name), phrase("%s", student->submitter.id),
                       .submission = student};
    add_alias(person, person->name.text, "");
    add_alias(person, person->id.text, "");
}

static bool is_named(const Person *person, const char *who) {
    const Student *own = person->is_shared ? NULL : person->submission;
    return person_has_alias(person, clean_id(who).text) ||
           (own && (strcmp(own->key, who) == 0 || strcmp(own->submitter.name, who) == 0 ||
                    (!*person->id.text && strcmp(own->submitter.id, clean_id(who).text) == 0)));
}

static bool is_group_named(const Person *person, const char *who) {
    const Student *shared = person->is_shared ? person->submission : NULL;
    return strcasecmp(person->group.text, who) == 0 || (shared && strcmp(shared->key, who) == 0);
}

bool roster_are_teammates(const Person *one, const Person *other) {
    return *one->group.text && strcmp(one->group.text, other->group.text) == 0;
}

Person *roster_find(const Roster *roster, const char *who, bool *is_group, Error *error) {
    Person *found = NULL;
    size_t count = 0;
    *is_group = false;
    // Those who are listed come first, and hide any submission that matched nobody.
    for (size_t i = 0; *who && i < roster->people.count; i++) {
        Person *person = &roster->people.items[i];
        if (found && found->is_listed && !person->is_listed)
            break;
        bool is_own_name = is_named(person, who);
        if (is_own_name ||
            (is_group_named(person, who) && !(*is_group && roster_are_teammates(found, person)))) {
            found = person;
            *is_group = !is_own_name;
            count++;
        }
    }
    if (count != 1)
        error_set(error,
                  "%s is called '%s'. Give a name or an id as grades.csv or the gradebook has it",
                  count ? "more than one student" : "no student", who);
    return count == 1 ? found : NULL;
}

bool roster_select(Roster *roster, const char *who, const Student **only, Error *error) {
    bool is_group = false;
    const Person *found = who ? roster_find(roster, who, &is_group, error) : NULL;
    // A submission's own id or name always works, as it does with no gradebook.
    Error ignored;
    *only = found ? found->submission : who ? class_find(roster->class, who, &ignored) : NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        Person *person = &roster->people.items[i];
        person->is_selected =
            !who || (*only ? person->submission == *only : found && person == found);
    }
    return !who || found || *only;
}

void roster_note(const Roster *roster, const Person *person, const char *kind, const char *format,
                 ...) {
    Text text = {0};
    if (!person->submission || person->is_shared)
        text_print(&text, "%s: ", person->name.text);
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&text, format, arguments);
    va_end(arguments);
    notes_add(person->submission ? &person->submission->notes : &roster->class->notes, kind, "%s",
              text.bytes);
    text_free(&text);
}

void roster_free(Roster *roster) {
    for (size_t i = 0; i < roster->people.count; i++) {
        strings_free(&roster->people.items[i].aliases);
        free(roster->people.items[i].own.marks);
        free(roster->people.items[i].of_group.marks);
        free(roster->people.items[i].own.reason);
        free(roster->people.items[i].of_group.reason);
    }
    free(roster->people.items);
    json_decref(roster->worksheet);
}
