// warpreel new-lab: a small lab that works, to edit into your own.
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/course/course.h"

#include <stdio.h>

static const char HELP[] =
    "usage: warpreel new-lab NAME\n"
    "\n"
    "Makes labs/NAME and solutions/NAME.cu under the current folder: a small lab that works, with\n"
    "a handout, a starter, cases and a rubric to edit. It overwrites nothing.\n"
    "\n"
    "example:\n"
    "  warpreel new-lab squares\n"
    "  warpreel check-lab squares\n";

int command_new_lab(int argc, char **argv) {
    const char *name = NULL;
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options))
        if (!options_operand(&options, &name))
            options_reject(&options);
    if (!name)
        return options_fail(&options, "give the new lab a name");
    if (options.stopped)
        return options.status;
    Package package = {0};
    Error error;
    bool is_made =
        new_lab_pack(name, &package, &error) && package_write_into(&package, ".", &error);
    for (size_t i = 0; is_made && i < package.count; i++)
        printf("  %s\n", package.items[i].name);
    if (is_made)
        printf("Edit these, and try them with `warpreel check-lab %s`.\n", name);
    package_free(&package);
    return is_made ? STATUS_OK : command_fail("%s", error.message);
}
