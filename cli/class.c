// warpreel class: from a download of submissions to grades, feedback and a gradebook.
#include "cli/class_output.h"
#include "cli/commands.h"
#include "cli/feedback_page.h"
#include "cli/options.h"
#include "grader/class/leaderboard.h"
#include "grader/class/settings.h"
#include "grader/class/similar.h"
#include "grader/class/slurm.h"
#include "tracer/base/bounds.h"
#include "tracer/platform/process.h"

#include <stdlib.h>

static const char HELP[] =
    "usage: warpreel class LAB SUBMISSIONS -o DIR [OPTION...]\n"
    "\n"
    "Grades a download from Canvas, Moodle, Blackboard or D2L, zipped or not, or a folder with a\n"
    "subfolder per student. Run it again to resume, or after a change: it grades only what is\n"
    "new, and lists the marks that moved. Submissions that resemble each other or a published\n"
    "solution get a note, and are shown side by side in DIR/similar.html. That changes no mark.\n"
    "\n"
    "  -o DIR                 for grades.csv, notes.csv, summary.html, feedback/ and sources/\n"
    "  --gradebook CSV        fill in this export from the platform, as DIR/gradebook.csv\n"
    "  --column NAME          the column to fill, if more than one could be meant\n"
    "  --out-of N             the column's maximum, if the gradebook does not give it\n"
    "  --groups CSV           who is in which group, with the columns student and group\n"
    "  --overrides CSV        your own marks and extensions, with the columns student, reason,\n"
    "                         and any of score, extension, days_late and starter\n"
    "  --late-penalty RULE    such as 10%, 10%/day or 10%/day,max=30%; by default, none\n"
    "  --file NAME            grade the file of this name, if a student has several; "
    "repeatable\n"
    "  --student WHO          grade only this student again, and change no other row\n"
    "  --regrade              grade everyone again\n"
    "  --jobs N               how many to grade at once; by default, one for each core\n"
    "  --compiler clang|nvcc  the default is clang\n"
    "  --seed SEED            use this instead of the private seed that DIR keeps\n"
    "  --leaderboard nicknames|pseudonyms|names\n"
    "                         what a lab's leaderboard calls students; by default, nicknames\n"
    "  --weak-isolation       grade even if submissions cannot be fully isolated\n"
    "  --slurm                grade in a Slurm job array, of --jobs tasks or one per ten students\n"
    "  --sbatch OPTION        pass this on to sbatch, as in --sbatch=--time=30; repeatable\n"
    "\n"
    "DIR remembers --groups, --overrides, --file and the penalty. To drop one, give none, or 0.\n"
    "The exit status is 0 whatever the marks, and 2 if warpreel could not grade someone.\n"
    "\n"
    "example:\n"
    "  warpreel class device-scan submissions.zip -o graded --gradebook exported.csv\n";

typedef struct {
    const char *lab, *submissions, *folder, *student, *seed, *task_folder;
    MarkOptions marks;
    CompilerChoice compiler;
    int naming; // a Naming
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
           options_value(options, "--gradebook", &arguments->marks.gradebook) ||
           options_value(options, "--column", &arguments->marks.column) ||
           options_value(options, "--out-of", &arguments->marks.out_of) ||
           options_value(options, "--groups", &arguments->marks.groups) ||
           options_value(options, "--overrides", &arguments->marks.overrides) ||
           options_value(options, "--late-penalty", &arguments->marks.late_penalty) ||
           options_value(options, "--student", &arguments->student) ||
           options_value(options, "--seed", &arguments->seed) ||
           options_value(options, "--slurm-task", &arguments->task_folder) ||
           options_number(options, "--jobs", LIMIT_CLASS_JOBS, &arguments->jobs) ||
           options_compiler(options, &arguments->compiler) ||
           options_choice(options, "--leaderboard", NAMING_WORDS, &arguments->naming) ||
           take_repeated(options, "--file", &arguments->marks.files) ||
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
    if ((arguments->marks.column || arguments->marks.out_of) && !arguments->marks.gradebook)
        options_fail(options, "--column and --out-of describe the file that --gradebook names");
    if (arguments->slurm.options.count && !arguments->uses_slurm)
        options_fail(options, "--sbatch goes with --slurm");
}

static bool grade_pending(const ClassArguments *arguments, Roster *roster, Error *error) {
    Class *class = roster->class;
    const Student *only = NULL;
    if (!roster_select(roster, arguments->student, &only, error))
        return false;
    // Someone with no submission may still have a mark in the overrides.
    const Student nobody = {0};
    if (arguments->student && !only)
        only = &nobody;
    class_show_progress(0, class_plan(class, only, arguments->regrades));
    if (arguments->uses_slurm)
        return slurm_grade(class, &arguments->slurm, class_show_progress, error);
    return class_grade(class, arguments->jobs ? arguments->jobs : process_processor_count(),
                       class_show_progress, error);
}

static int write_results(const ClassArguments *arguments, MarkSettings *settings, Roster *roster) {
    Class *class = roster->class;
    size_t failed = class_collect(class);
    roster_settle(roster);
    roster_find_mark_changes(roster);
    leaderboard_enter_students(class, (Naming)arguments->naming);
    Uploads uploads = {0};
    Error error;
    bool is_written =
        feedback_write_files(roster, &error) &&
        (!settings->given.gradebook ||
         (gradebook_fill(roster, &uploads, &error) &&
          settings_save_column(settings, class, &error) && worksheet_save(roster, &error))) &&
        feedback_archive_write(roster, &uploads, &error) && similar_report(roster, &error) &&
        roster_write_tables(roster, &error) && roster_save(roster, &error) &&
        class_write_summary(class, &error) &&
        leaderboard_write(class, (Naming)arguments->naming, &error) &&
        (failed || class_save_marks(class, &error));
    if (is_written)
        class_print_outcome(class, arguments->folder, settings, &uploads);
    strings_free(&uploads.score_changes);
    if (!is_written)
        return command_fail("%s", error.message);
    fflush(stdout);
    return failed ? command_fail("%zu could not be graded. notes.csv says why.", failed)
                  : STATUS_OK;
}

static int execute(const ClassArguments *arguments, const Lab *lab) {
    if (arguments->naming != NAMING_NICKNAMES && !lab->leaderboard.count)
        return command_fail("--leaderboard needs a lab whose rubric has a \"leaderboard\"");
    Class class = {lab, .compiler = arguments->compiler, .seed = arguments->seed,
                   .write_page = feedback_page_writer(), .lock = -1};
    MarkSettings settings = {.given = arguments->marks};
    Roster roster = {.class = &class};
    Error error;
    bool is_graded = settings_open(&settings, arguments->folder, lab, &error) &&
                     (arguments->uses_slurm ||
                      grade_check_isolation(lab, arguments->submissions,
                                            !arguments->slurm.allows_weak_isolation, &error)) &&
                     class_open(&class, arguments->folder, arguments->submissions, &error) &&
                     class_import(&class, arguments->submissions, &settings.files, &error) &&
                     settings_apply(&settings, &roster, &error) &&
                     grade_pending(arguments, &roster, &error);
    int status = is_graded ? write_results(arguments, &settings, &roster)
                           : command_fail("%s", error.message);
    roster_free(&roster);
    class_close(&class);
    settings_free(&settings);
    return status;
}

int command_class(int argc, char **argv) {
    ClassArguments arguments = {0};
    Options options = options_begin(argc, argv, HELP);
    read_options(&options, &arguments);
    Lab lab = {0};
    Error error;
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped && !(arguments.task_folder ? slurm_run_task(arguments.task_folder,
                                                                     feedback_page_writer(), &error)
                                                    : lab_open(arguments.lab, &lab, &error)))
        status = command_fail("%s", error.message);
    else if (!options.stopped && !arguments.task_folder)
        status = execute(&arguments, &lab);
    lab_free(&lab);
    strings_free(&arguments.marks.files);
    strings_free(&arguments.slurm.options);
    return status;
}
