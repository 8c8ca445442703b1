// warpreel quiz: questions whose answers come from running their programs.
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output_path.h"
#include "quiz/formats/exam_files.h"
#include "quiz/formats/formats.h"
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/host/compile/toolchain.h"
#include "viz/web/page.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

static const char HELP[] =
    "usage: warpreel quiz TOPIC... [OPTION...] -o OUT\n"
    "\n"
    "Makes questions that ask what a small CUDA program does. Each answer comes from running the\n"
    "program with clang and with nvcc. A TOPIC is `all`, a lecture, a range of them such as 1-5,\n"
    "a family of questions, a lab, or a word such as coalescing, divergence, banks or races.\n"
    "\n"
    "  -o OUT                 the file to write\n"
    "  --format json|html|moodle|qti\n"
    "                         html is a practice page that marks itself, moodle is Moodle's XML,\n"
    "                         and qti is a zip for Canvas. By default OUT's ending chooses:\n"
    "                         .json, .html, .xml or .zip\n"
    "  --questions N          how many; the default is 10\n"
    "  --seed S               any text; the same gives the same quiz. The default is random.\n"
    "                         Never give an exam the seed of a practice page\n"
    "  --versions N           draw each question N times. With html, this makes an exam to print:\n"
    "                         exam.html becomes exam-A.html, exam-A-key.html and so on. It\n"
    "                         never replaces the files of another exam\n"
    "  --title TEXT           the quiz's heading\n"
    "  --compiler nvcc|clang  use only this one: faster, but not checked against the other\n"
    "  --list                 list the topics and their families\n"
    "  --quiet                print no progress\n"
    "\n" QUIZ_SUPERVISION "\n"
    "\n"
    "examples:\n"
    "  warpreel quiz memory scan -o practice.html\n"
    "  warpreel quiz all --questions 12 --versions 3 --title Midterm -o midterm.html\n";

enum { DEFAULT_QUESTIONS = 10 };
enum { FORMAT_JSON, FORMAT_HTML, FORMAT_MOODLE, FORMAT_QTI, FORMAT_COUNT };

static const struct {
    const char *ending;
    bool (*format)(const Quiz *quiz, Text *out, Error *error);
    bool is_for_marks;
} FORMATS[FORMAT_COUNT] = {
    [FORMAT_JSON] = {".json", quiz_format_json, false},
    [FORMAT_HTML] = {".html", quiz_format_practice, false},
    [FORMAT_MOODLE] = {".xml", quiz_format_moodle, true},
    [FORMAT_QTI] = {".zip", quiz_format_qti, true},
};

typedef struct {
    Quiz quiz;
    const char *output;
    int format;
    CompilerChoice compiler;
    bool lists, is_exam;
    Phrase random_seed;
} QuizArguments;

static void print_topics(void) {
    printf("%-21s%s\n", "all", "Every topic");
    for (size_t i = 0; i < TOPIC_COUNT; i++) {
        printf("%-21sLecture %zu: %s\n", TOPICS[i]->name, i + 1, TOPICS[i]->title);
        for (size_t j = 0; j < TOPICS[i]->family_count; j++)
            printf("  %-21s%s\n", TOPICS[i]->families[j].name, TOPICS[i]->families[j].title);
    }
}

static void fail_for_topic(Options *options, const char *problem) {
    Text names = {0};
    for (size_t i = 0; i < TOPIC_COUNT; i++)
        text_print(&names, "%s, ", TOPICS[i]->name);
    options_fail(options, "%s. Choose from %sand all, or a family that --list names", problem,
                 names.bytes);
    text_free(&names);
}

static bool take_words(Options *options, const char *name, const char **words) {
    if (!options_value(options, name, words))
        return false;
    if (!options->stopped && !utf8_is_valid(*words, strlen(*words)))
        options_fail(options, "%s takes some text, in UTF-8", name);
    return true;
}

static void take_argument(Options *options, QuizArguments *arguments) {
    Quiz *quiz = &arguments->quiz;
    const char *topic = NULL;
    if (options_operand(options, &topic)) {
        if (!topics_choose(topic, &quiz->families))
            fail_for_topic(options, phrase("there is no topic '%.80s'", topic).text);
    } else if (options_flag(options, "--list")) {
        arguments->lists = true;
    } else if (options_flag(options, "--quiet")) {
        quiz->shows_progress = false;
    } else if (!options_value(options, "-o", &arguments->output) &&
               !options_choice(options, "--format", "json|html|moodle|qti", &arguments->format) &&
               !options_count(options, "--questions", LIMIT_QUIZ_QUESTIONS,
                              &quiz->question_count) &&
               !options_count(options, "--versions", LIMIT_QUIZ_VERSIONS, &quiz->version_count) &&
               !take_words(options, "--seed", &quiz->seed) &&
               !take_words(options, "--title", &quiz->title) &&
               !options_compiler(options, &arguments->compiler)) {
        options_reject(options);
    }
}

static void check_arguments(Options *options, QuizArguments *arguments) {
    if (arguments->quiz.families.count == 0)
        fail_for_topic(options, "name a topic");
    if (!arguments->output)
        options_fail(options, "where to? Name a file with -o, as in -o practice.html");
    for (int i = 0; arguments->output && i < FORMAT_COUNT; i++)
        if (arguments->format == FORMAT_COUNT &&
            text_ends_with(arguments->output, FORMATS[i].ending))
            arguments->format = i;
    if (arguments->format == FORMAT_COUNT)
        options_fail(options, "which format? Give --format, or end the file's name in .json, "
                              ".html, .xml or .zip");
}

// clang comes first because it is the faster, and a replay's program is compiled alone.
static bool find_compilers(Quiz *quiz, CompilerChoice only, Error *error) {
    static const QuizCompiler COMPILERS[] = {{"clang", COMPILER_CLANG}, {"nvcc", COMPILER_NVCC}};
    for (size_t i = 0; i < COUNT_OF(COMPILERS); i++) {
        Text version = {0};
        if ((only == COMPILER_DEFAULT || only == COMPILERS[i].choice) &&
            toolchain_describe(COMPILERS[i].choice, &version, NULL, error))
            quiz->compilers[quiz->compiler_count++] = COMPILERS[i];
        text_free(&version);
    }
    if (quiz->compiler_count == 0 && only == COMPILER_DEFAULT)
        error_set(error, "a quiz needs clang or nvcc, and neither works. See `warpreel doctor`.");
    if (quiz->compiler_count == 1)
        fprintf(stderr,
                "warpreel: only %s is %s, so the answers are not checked against a second "
                "compiler.\n",
                quiz->compilers[0].name, only == COMPILER_DEFAULT ? "available" : "used");
    return quiz->compiler_count > 0;
}

static bool choose_seed(QuizArguments *arguments, Error *error) {
    uint64_t random = 0;
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return error_set(error, "cannot get a random seed. Give one with --seed.");
    arguments->random_seed = phrase("%016" PRIx64, random);
    arguments->quiz.seed = arguments->random_seed.text;
    return true;
}

static bool write_quiz(const QuizArguments *arguments, Error *error) {
    if (arguments->is_exam)
        return exam_files_write(&arguments->quiz, arguments->output, error);
    Text bytes = {0};
    bool is_written = FORMATS[arguments->format].format(&arguments->quiz, &bytes, error) &&
                      file_write(arguments->output, bytes.bytes, bytes.length, error);
    if (is_written && arguments->quiz.shows_progress)
        fprintf(stderr, "warpreel: wrote %s\n", arguments->output);
    text_free(&bytes);
    return is_written;
}

static int make_quiz(QuizArguments *arguments) {
    Quiz *quiz = &arguments->quiz;
    Error error;
    arguments->is_exam = arguments->format == FORMAT_HTML && quiz->version_count > 0;
    quiz->version_count += quiz->version_count == 0;
    bool is_practice = arguments->format == FORMAT_HTML && !arguments->is_exam;
    quiz->keeps_reels = is_practice && page_is_available();
    if (is_practice && !quiz->keeps_reels)
        fputs("warpreel: this build has no WebAssembly viewer, so the page has no replays.\n",
              stderr);
    if (!check_output_path(arguments->output, &error) ||
        (arguments->is_exam && !quiz->seed &&
         !exam_files_check_unused(arguments->output, &error)) ||
        (!quiz->seed && !choose_seed(arguments, &error)) ||
        !find_compilers(quiz, arguments->compiler, &error) || !quiz_make(quiz, &error) ||
        !write_quiz(arguments, &error))
        return command_fail("%s", error.message);
    if (quiz->shows_progress || *arguments->random_seed.text)
        fprintf(stderr, "warpreel: %s from --seed %s; %s discarded.\n",
                format_plural(quiz_size(quiz), "question").text, quiz->seed,
                format_plural(quiz->discarded, "variant").text);
    if (arguments->is_exam || FORMATS[arguments->format].is_for_marks)
        fputs(QUIZ_SUPERVISION "\n", stderr);
    return STATUS_OK;
}

int command_quiz(int argc, char **argv) {
    QuizArguments arguments = {
        {.title = "CUDA quiz", .question_count = DEFAULT_QUESTIONS, .shows_progress = true},
        .format = FORMAT_COUNT};
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options))
        take_argument(&options, &arguments);
    if (!arguments.lists)
        check_arguments(&options, &arguments);
    int status = options.stopped ? options.status : STATUS_OK;
    if (!options.stopped && arguments.lists)
        print_topics();
    else if (!options.stopped)
        status = make_quiz(&arguments);
    quiz_free(&arguments.quiz);
    return status;
}
