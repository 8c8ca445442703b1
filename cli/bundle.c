// warpreel bundle: a lab's autograder, as Gradescope takes it.
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/course/course.h"
#include "grader/lab/private_seed.h"

#include <stdio.h>
#include <stdlib.h>

static const char HELP[] =
    "usage: warpreel bundle LAB [-o OUT.zip] [--seed SEED]\n"
    "\n"
    "Makes the zip to upload as a Gradescope autograder. It needs no GPU, toolkit or SDL. It "
    "holds\n"
    "the lab's hidden cases and private seed, so keep it from students.\n"
    "\n"
    "  -o OUT.zip   LAB-autograder.zip by default; a .tar.gz or a new folder also works\n"
    "  --seed SEED  by default, the rubric's private_seed, or else a random seed that is made "
    "once\n"
    "               and kept in ~/.local/state/warpreel/seeds\n"
    "\n"
    "example:\n"
    "  warpreel bundle device-scan\n";

static int make_bundle(const Lab *lab, const char *output, const char *seed) {
    char *path = output ? alloc_string(output) : text_format("%s-autograder.zip", lab->name);
    Package package = {0};
    Error error;
    seed = !seed && lab->has_private_seed ? lab->seed : seed;
    char *stored = seed ? NULL : private_seed_of_user(lab, &error);
    seed = seed ? seed : stored;
    bool is_made = seed && bundle_pack(lab, seed, &package, &error) &&
                   package_write(&package, path, "", &error);
    if (is_made)
        printf("Wrote %s. Upload it to a programming assignment of %g points.\n", path,
               lab_points(lab) - lab_manual_points(lab));
    package_free(&package);
    free(stored);
    free(path);
    return is_made ? STATUS_OK : command_fail("%s", error.message);
}

int command_bundle(int argc, char **argv) {
    const char *name = NULL, *output = NULL, *seed = NULL;
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options))
        if (!options_value(&options, "-o", &output) && !options_value(&options, "--seed", &seed) &&
            !options_operand(&options, &name))
            options_reject(&options);
    if (!name)
        return options_fail(&options, "which lab? `warpreel grade --list` lists the labs");
    if (options.stopped)
        return options.status;
    Lab lab;
    Error error;
    if (!lab_open(name, &lab, &error))
        return command_fail("%s", error.message);
    int status = make_bundle(&lab, output, seed);
    lab_free(&lab);
    return status;
}
