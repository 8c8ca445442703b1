// warpreel class: from a download of submissions to grades, feedback and a gradebook.
#include "cli/class_output.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/class/slurm.h"
#include "tracer/platform/process.h"

#include <stdlib.h>

enum { MOST_JOBS = 4096 };

static const char HELP[] =
    "usage: warpreel class LAB SUBMISSIONS -o DIR [OPTION...]\n"
    "\n"
    "Grades a Canvas or Moodle download, zipped or not, or a folder with one for each student.\n"
    "Run it again to carry on, or after a change: it grades only what is new, and lists the marks\n"
    "that moved.\n"
    "\n"
    "  -o DIR                 for grades.csv, notes.csv, summary.html, feedback/ and sources/\n"
    "  --gradebook CSV        fill in this export from Canvas or Moodle, as DIR/gradebook.csv\n"
    "  --column NAME          the column to fill, where more than one could be\n"
    "  --file NAME            grade the file of this name, where a student has several; "
    "repeatable\n"
    "  --student WHO          grade only this student again, by name or id\n"
    "  --regrade              grade everyone again\n"
    "  --jobs N               so many at once; by default, one for each core\n"
    "  --compiler clang|nvcc  the default is clang\n"
    "  --seed SEED            in place of the rubric's\n"
    "  --weak-isolation       go on where submissions cannot be wholly isolated\n"
    "  --slurm                grade in a Slurm job array, of --jobs tasks or one for ten students\n"
    "  --sbatch OPTION        pass this on to sbatch, as in --sbatch=--time=30; repeatable\n"
    "\n"
    "The exit status is 0 whatever the marks, and 2 if warpreel could not grade someone.\n"
    "\n"
    "example:\n"
    "  warpreel class device-scan submissions.zip -o graded --gradebook exported.csv\n";

typedef struct {
    const char *lab, *submissions, *folder, *gradebook, *column, *student, *seed, *task_folder;
    CompilerChoice compiler;
    Words preferred;
    uint64_t jobs;
    bool regrades, uses_slurm;
    SlurmRequest slurm;
} Order;

static bool take_listed(Options *options, const char *name, Words *list) {
    const char *value = NULL;
    bool is_taken = options_value(options, name, &value);
    if (value)
        words_add(list, value);
    return is_taken;
}

static bool take_value(Options *options, Order *order) {
    return options_value(options, "-o", &order->folder) ||
           options_value(options, "--gradebook", &order->gradebook) ||
           options_value(options, "--column", &order->column) ||
           options_value(options, "--student", &order->student) ||
           options_value(options, "--seed", &order->seed) ||
           options_value(options, "--slurm-task", &order->task_folder) ||
           options_number(options, "--jobs", MOST_JOBS, &order->jobs) ||
           options_compiler(options, &order->compiler) ||
           take_listed(options, "--file", &order->preferred) ||
           take_listed(options, "--sbatch", &order->slurm.options) ||
           options_operand(options, &order->lab) || options_operand(options, &order->submissions);
}

static void read_options(Options *options, Order *order) {
    while (options_more(options)) {
        if (options_flag(options, "--regrade"))
            order->regrades = true;
        else if (options_flag(options, "--slurm"))
            order->uses_slurm = true;
        else if (options_flag(options, "--weak-isolation"))
            order->slurm.allows_weakness = true;
        else if (!take_value(options, order))
            options_reject(options);
    }
    order->slurm.tasks = order->jobs;
    if (!order->task_folder && (!order->submissions || !order->folder))
        options_fail(options, "name the lab, the submissions, and with -o a folder for results");
    if (order->column && !order->gradebook)
        options_fail(options, "--column is a column of the file that --gradebook names");
    if (order->slurm.options.count && !order->uses_slurm)
        options_fail(options, "--sbatch goes with --slurm");
}

static bool grade_due(const Order *order, Class *class, Error *error) {
    const Student *only = order->student ? class_find(class, order->student, error) : NULL;
    if (order->student && !only)
        return false;
    class_show_progress(0, class_plan(class, only, order->regrades));
    if (order->uses_slurm)
        return slurm_grade(class, &order->slurm, class_show_progress, error);
    return class_grade(class, order->jobs ? order->jobs : process_processor_count(),
                       class_show_progress, error);
}

static int write_results(const Order *order, Class *class, const Gradebook *book) {
    size_t failed = class_collect(class), filled = 0;
    class_find_moves(class);
    Error error;
    if ((book && !gradebook_fill(book, class, &filled, &error)) ||
        !class_write_tables(class, &error) || !class_write_summary(class, &error) ||
        (!failed && !class_keep_marks(class, &error)))
        return command_fail("%s", error.message);
    class_print_outcome(class, order->folder, book, filled);
    if (!book && class->moves.count && folder_has(class->folder, "gradebook.csv"))
        puts("gradebook.csv is from an earlier run. Add --gradebook to bring it up to date.");
    fflush(stdout);
    return failed ? command_fail("%zu could not be graded. notes.csv says why.", failed)
                  : STATUS_OK;
}

static int obey(const Order *order, const Lab *lab) {
    Class class = {lab, .compiler = order->compiler, .seed = order->seed, .lock = -1};
    Gradebook book = {0};
    Error error;
    bool is_graded =
        (!order->gradebook ||
         gradebook_open(order->gradebook, order->column, lab, &book, &error)) &&
        (order->uses_slurm ||
         grade_check_isolation(lab, order->submissions, !order->slurm.allows_weakness, &error)) &&
        class_open(&class, order->folder, order->submissions, &error) &&
        class_take_in(&class, order->submissions, &order->preferred, &error) &&
        grade_due(order, &class, &error);
    int status = is_graded ? write_results(order, &class, order->gradebook ? &book : NULL)
                           : command_fail("%s", error.message);
    class_close(&class);
    csv_free(&book.csv);
    return status;
}

int command_class(int count, char **words) {
    Order order = {0};
    Options options = options_begin(count, words, HELP);
    read_options(&options, &order);
    Lab lab = {0};
    Error error;
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped && !(order.task_folder ? slurm_run_task(order.task_folder, &error)
                                                : lab_open(order.lab, &lab, &error)))
        status = command_fail("%s", error.message);
    else if (!options.stopped && !order.task_folder)
        status = obey(&order, &lab);
    lab_free(&lab);
    words_free(&order.preferred);
    words_free(&order.slurm.options);
    return status;
}
