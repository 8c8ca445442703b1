#include "cli/lab_list.h"

#include <stdlib.h>
#include <string.h>

bool lab_list_take(Options *options, StringList *names) {
    const char *name = NULL;
    if (options_operand(options, &name))
        strings_add(names, name);
    return name != NULL;
}

static bool open_each(const StringList *names, Labs *labs, Error *error) {
    for (size_t i = 0; i < names->count; i++) {
        Lab *lab = LIST_ADD(*labs);
        if (!lab_open(names->items[i], lab, error))
            return false;
        for (const Lab *other = labs->items; other < lab; other++)
            if (strcmp(other->name, lab->name) == 0)
                return error_set(error, "two of the labs are called %s", lab->name);
    }
    return names->count > 0 || error_set(error, "there are no labs, here or in warpreel");
}

bool lab_list_open(const StringList *names, Labs *labs, Error *error) {
    StringList all = lab_list();
    bool is_open = open_each(names->count ? names : &all, labs, error);
    strings_free(&all);
    return is_open;
}

void lab_list_free(Labs *labs) {
    for (size_t i = 0; i < labs->count; i++)
        lab_free(&labs->items[i]);
    free(labs->items);
}
