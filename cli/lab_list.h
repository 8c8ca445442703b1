// The labs that a command line names.
#ifndef WARPREEL_CLI_LAB_LIST_H
#define WARPREEL_CLI_LAB_LIST_H

#include "cli/options.h"
#include "grader/course/course.h"

// Consumes the next argument as a lab's name, unless it is an option.
bool lab_list_take(Options *options, StringList *names);
// With no names, opens all that are in ./labs, or else all the built-in labs. Call lab_list_free
// even if this fails.
bool lab_list_open(const StringList *names, Labs *labs, Error *error);
void lab_list_free(Labs *labs);

#endif
