// warpreel starter: a student's own starter, in a lab that gives each a different one.
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/lab/faults.h"
#include "tracer/base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "usage: warpreel starter [LAB] WHO [-o OUT.cu]\n"
    "\n"
    "Writes your own starter, for a lab in which each student has different faults to find.\n"
    "WHO is your name, login, id or email address, as your course knows it. A group uses one\n"
    "member's. The same WHO gives the same file on any machine. In a lab's folder, leave out LAB.\n"
    "\n"
    "  -o OUT.cu  by default LAB.cu, which `warpreel grade` then finds. It overwrites nothing\n"
    "\n"
    "example:\n"
    "  warpreel starter find-the-bugs student@example.edu\n";

static bool write_starter(const Lab *lab, const char *owner, const char *path, Error *error) {
    if (!lab_is_personal(lab))
        return error_set(error, "in %s, everyone has the same starter: %s/" LAB_STARTER, lab->name,
                         lab->folder);
    if (strcmp(lab_short_name(owner), lab->name) == 0)
        return error_set(error, "%s is the lab. Give your own name too", owner);
    if (path_is_file(path))
        return error_set(error, "%s already exists. Move it away, or name another file with -o",
                         path);
    FaultyProgram program = {0};
    char *text = owner_check(owner, error) && faults_load(lab, &program, error)
                     ? faults_make_starter(&program, owner)
                     : NULL;
    bool is_written = text && file_write(path, text, strlen(text), error);
    free(text);
    faults_free(&program);
    return is_written;
}

static int open_and_write(const char *name, const char *owner, const char *output) {
    Lab lab;
    Error error;
    if (!lab_open(name ? name : ".", &lab, &error))
        return command_fail("%s%s", error.message,
                            lab_is_folder(".") ? ". Put quotes around a name of several words"
                                               : "");
    char *path = output ? alloc_string(output) : text_format("%s.cu", lab.name);
    bool is_written = write_starter(&lab, owner, path, &error);
    Text command = {0};
    if (name)
        text_add_shell_word(&command, name);
    if (output)
        text_add_shell_word(&command, output);
    if (is_written)
        printf("Wrote %s, the starter of %s. Edit it, try it with `warpreel grade%s`, and hand it "
               "in.\n",
               path, owner, text_string(&command));
    text_free(&command);
    free(path);
    lab_free(&lab);
    return is_written ? STATUS_OK : command_fail("%s", error.message);
}

int command_starter(int argc, char **argv) {
    const char *first = NULL, *second = NULL, *output = NULL;
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options))
        if (!options_value(&options, "-o", &output) && !options_operand(&options, &first) &&
            !options_operand(&options, &second))
            options_fail(&options, *argv[options.next] == '-'
                                       ? "the only option is -o"
                                       : "put quotes around a name of several words");
    if (!first || (!second && !lab_is_folder(".")))
        return options_fail(&options, "name the lab, and then yourself");
    if (options.stopped)
        return options.status;
    return second ? open_and_write(first, second, output) : open_and_write(NULL, first, output);
}
