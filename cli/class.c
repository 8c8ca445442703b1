// warpreel class: from a download of submissions to grades, feedback and a gradebook.
#include "cli/class_output.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/class/slurm.h"
#include "tracer/base/bounds.h"
#include "tracer/platform/process.h"

#include <stdlib.h>

static const char HELP[] =
    "usage: warpreel class LAB SUBMISSIONS -o DIR [OPTION...]\n"
    "\n"
    "Grades a Canvas or Moodle download, zipped or not, or a folder with a subfolder per student.\n"
    "Run it again to resume, or after a change: it grades only what is new, and lists the marks\n"
    "that moved.\n"
    "\n"
    "  -o DIR                 for grades.csv, notes.csv, summary.html, feedback/ and sources/\n"
    "  --gradebook CSV        fill in this export from Canvas or Moodle, as DIR/gradebook.csv\n"
    "  --column NAME          the column to fill, if more than one could be meant\n"
    "  --file NAME            grade the file of this name, if a student has several; "
    "repeatable\n"
    "  --student WHO          grade only this student again, by name or id\n"
    "  --regrade              grade everyone again\n"
    "  --jobs N               how many to grade at once; by default, one for each core\n"
    "  --compiler clang|nvcc  the default is clang\n"
    "  --seed SEED            use this instead of the rubric's seed\n"
    "  --weak-isolation       grade even if submissions cannot be fully isolated\n"
    "  --slurm                grade in a Slurm job array, of --jobs tasks or one per ten students\n"
    "  --sbatch OPTION        pass this on to sbatch, as in --sbatch=--time=30; repeatable\n"
    "\n"
    "The exit status is 0 whatever the marks, and 2 if warpreel could not grade someone.\n"
    "\n"
    "example:\n"
    "  warpreel class device-scan submissions.zip -o graded --gradebook exported.csv\n";

typedef struct {
    const char *lab, *submissions, *folder, *gradebook, *column, *student, *seed, *task_folder;
    CompilerChoice compiler;
    StringList preferred;
    uint64_t jobs;
    bool regrades, uses_slurm;
    SlurmRequest slurm;
} ClassArguments;

static bool take_repeated(Options *options, const char *name, StringList *list) {
    const char *value = NULL;
    bool is_taken = options_value(options, name, &value);
    if (value)
        strings_add(list, value);
    return is_taken;
}

static bool take_value(Options *options, ClassArguments *arguments) {
    return options_value(options, "-o", &arguments->folder) ||
           options_value(options, "--gradebook", &arguments->gradebook) ||
           options_value(options, "--column", &arguments->column) ||
           options_value(options, "--student", &arguments->student) ||
           options_value(options, "--seed", &arguments->seed) ||
           options_value(options, "--slurm-task", &arguments->task_folder) ||
           options_number(options, "--jobs", LIMIT_CLASS_JOBS, &arguments->jobs) ||
           options_compiler(options, &arguments->compiler) ||
           take_repeated(options, "--file", &arguments->preferred) ||
           take_repeated(options, "--sbatch", &arguments->slurm.options) ||
           options_operand(options, &arguments->lab) ||
           options_operand(options, &arguments->submissions);
}

static void read_options(Options *options, ClassArguments *arguments) {
    while (options_more(options)) {
        if (options_flag(options, "--regrade"))
            arguments->regrades = true;
        else if (options_flag(options, "--slurm"))
            arguments->uses_slurm = true;
        else if (options_flag(options, "--weak-isolation"))
            arguments->slurm.allows_weak_isolation = true;
        else if (!take_value(options, arguments))
            options_reject(options);
    }
    arguments->slurm.tasks = arguments->jobs;
    if (!arguments->task_folder && (!arguments->submissions || !arguments->folder))
        options_fail(options, "name the lab, the submissions, and with -o a folder for results");
    if (arguments->column && !arguments->gradebook)
        options_fail(options, "--column is a column of the file that --gradebook names");
    if (arguments->slurm.options.count && !arguments->uses_slurm)
        options_fail(options, "--sbatch goes with --slurm");
}

static bool grade_pending(const ClassArguments *arguments, Class *class, Error *error) {
    const Student *only = arguments->student ? class_find(class, arguments->student, error) : NULL;
    if (arguments->student && !only)
        return false;
    class_show_progress(0, class_plan(class, only, arguments->regrades));
    if (arguments->uses_slurm)
        return slurm_grade(class, &arguments->slurm, class_show_progress, error);
    return class_grade(class, arguments->jobs ? arguments->jobs : process_processor_count(),
                       class_show_progress, error);
}

static int write_results(const ClassArguments *arguments, Class *class, const Gradebook *book) {
    size_t failed = class_collect(class), filled = 0;
    class_find_mark_changes(class);
    Error error;
    if ((book && !gradebook_fill(book, class, &filled, &error)) ||
        !class_write_tables(class, &error) || !class_write_summary(class, &error) ||
        (!failed && !class_save_marks(class, &error)))
        return command_fail("%s", error.message);
    class_print_outcome(class, arguments->folder, book, filled);
    if (!book && class->mark_changes.count && folder_has(class->folder, "gradebook.csv"))
        puts("gradebook.csv is from an earlier run. Add --gradebook to bring it up to date.");
    fflush(stdout);
    return failed ? command_fail("%zu could not be graded. notes.csv says why.", failed)
                  : STATUS_OK;
}

static int execute(const ClassArguments *arguments, const Lab *lab) {
    Class class = {lab, .compiler = arguments->compiler, .seed = arguments->seed, .lock = -1};
    Gradebook book = {0};
    Error error;
    bool is_graded =
        (!arguments->gradebook ||
         gradebook_open(arguments->gradebook, arguments->column, lab, &book, &error)) &&
        (arguments->uses_slurm ||
         grade_check_isolation(lab, arguments->submissions, !arguments->slurm.allows_weak_isolation,
                               &error)) &&
        class_open(&class, arguments->folder, arguments->submissions, &error) &&
        class_import(&class, arguments->submissions, &arguments->preferred, &error) &&
        grade_pending(arguments, &class, &error);
    int status = is_graded ? write_results(arguments, &class, arguments->gradebook ? &book : NULL)
                           : command_fail("%s", error.message);
    class_close(&class);
    csv_free(&book.csv);
    return status;
}

int command_class(int argc, char **argv) {
    ClassArguments arguments = {0};
    Options options = options_begin(argc, argv, HELP);
    read_options(&options, &arguments);
    Lab lab = {0};
    Error error;
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped && !(arguments.task_folder ? slurm_run_task(arguments.task_folder, &error)
                                                    : lab_open(arguments.lab, &lab, &error)))
        status = command_fail("%s", error.message);
    else if (!options.stopped && !arguments.task_folder)
        status = execute(&arguments, &lab);
    lab_free(&lab);
    strings_free(&arguments.preferred);
    strings_free(&arguments.slurm.options);
    return status;
}
