// A compiler takes far longer to start than to compile a question. So several programs are compiled
// as one, each in a namespace, and an argument chooses the one to run. A program whose reel is kept
// is compiled alone, so that the replay shows its own names.
#include "quiz/runs.h"

#include "tracer/base/file.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"
#include "tracer/base/numbers.h"
#include "tracer/host/compile/cache_root.h"
#include "tracer/host/session/session.h"
#include "tracer/platform/process.h"
#include "tracer/platform/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IN_BATCH = 20, LEAST_IN_BATCH = 5, OUTPUT_BYTES = 32 };
enum { MOST_OPEN_RESULTS = 128 }; // each batch has a file

#define SOURCE_NAME "question.cu"

// What a worker hands back for each question, followed by the bytes of the reel.
typedef struct {
    int64_t answer;
    size_t reel_bytes;
    Error error; // empty if it ran
} RunResult;

typedef struct {
    const QuizRuns *runs;
    size_t batch_size;
    size_t finished, shown; // questions
    const char *cache;
    FILE *results[MOST_OPEN_RESULTS];
    size_t first; // question of the first batch that is running
    int64_t *answers;
    Error *error; // the first failure, or empty
} Batches;

static size_t batch_start(const Batches *batches, size_t batch) {
    return smaller(batches->first + batch * batches->batch_size, batches->runs->count);
}

static void join_sources(Question *const *questions, size_t count, Text *out) {
    if (count == 1) {
        text_print(out, "%s", questions[0]->source.bytes);
        return;
    }
    text_print(out, "#include <stdio.h>\n#include <stdlib.h>\n");
    for (size_t i = 0; i < count; i++)
        text_print(out, "namespace q%zu {\n#line 1\n%s}\n", i, questions[i]->source.bytes);
    text_print(out, "int main(int, char **words) {\n    switch (atoi(words[1])) {\n");
    for (size_t i = 0; i < count; i++)
        text_print(out, "    case %zu: return q%zu::main();\n", i, i);
    text_print(out, "    }\n    return 1;\n}\n");
}

// The working folder is part of the compile cache's key, so the text decides it. It is named as an
// entry of the cache is, and so is removed as one is.
static bool compile_batch(const Batches *batches, Question *const *questions, size_t count,
                          const SessionOptions *options, CompiledProgram *program, Error *error) {
    static const char *const FILES[] = {SOURCE_NAME};
    Text source = {0};
    join_sources(questions, count, &source);
    char *folder =
        text_format("%s/%016" PRIx64, batches->cache, hash_bytes(0, source.bytes, source.length));
    CompileRequest request = {batches->runs->compiler.choice, FILES, 1,
                              .capability = options->model->compute_capability,
                              .wants_twins = options->recorder.keeps_contents};
    bool is_compiled =
        folder_write(folder, SOURCE_NAME, source.bytes, source.length, error) &&
        (chdir(folder) == 0 || error_set(error, "cannot enter %s: %s", folder, strerror(errno))) &&
        compile_program(&request, program, error);
    free(folder);
    text_free(&source);
    return is_compiled;
}

static int64_t read_answer(const Question *question, const Reel *reel, FILE *printed) {
    const Reader *reader = question->family->reader;
    char output[OUTPUT_BYTES] = "";
    bool is_sound = reel->status == 0 && reel->launches.count > 0 &&
                    (reader->expects_race || reel->findings.count == 0) &&
                    pread(fileno(printed), output, sizeof output - 1, 0) >= 0;
    return is_sound ? reader->read(&(ProgramRun){reel, output, question->probe}) : NO_ANSWER;
}

static void run_question(const Question *question, const CompiledProgram *program,
                         SessionOptions options, RunResult *result, Text *packed) {
    FILE *printed = tmpfile();
    if (!printed) {
        error_set(&result->error, "cannot make a temporary file: %s", strerror(errno));
        return;
    }
    options.descriptors[STDOUT_FILENO] = fileno(printed);
    BlockChoice shown = {.launch = REEL_NONE, .at = {(uint64_t)question->block}};
    options.recorder.blocks = &shown;
    options.recorder.block_count = 1;
    Reel *reel = session_run_compiled(program, &options, &result->error);
    if (reel && reel->ending != ENDING_EXITED)
        error_set(&result->error, "its run ended as \"%s\". %s", ENDING_NAMES[reel->ending],
                  reel->ending_message);
    else if (reel)
        result->answer = read_answer(question, reel, printed);
    if (reel && options.recorder.keeps_contents)
        reel_encode(packed, reel);
    reel_free(reel);
    fclose(printed);
}

static void run_batch(void *context, size_t batch) {
    const Batches *batches = context;
    Question *const *questions = batches->runs->questions + batch_start(batches, batch);
    size_t count = batch_start(batches, batch + 1) - batch_start(batches, batch);
    SessionOptions options = session_defaults();
    options.recorder.keeps_contents = batches->runs->keeps_reels;
    options.progress = false;
    CompiledProgram program = {0};
    RunResult result = {0};
    compile_batch(batches, questions, count, &options, &program, &result.error);
    for (size_t i = 0; i < count; i++) {
        Phrase number = phrase("%zu", i);
        Text packed = {0};
        options.arguments = (char *[]){number.text};
        options.argument_count = 1;
        if (!*result.error.message)
            run_question(questions[i], &program, options, &result, &packed);
        result.reel_bytes = packed.length;
        fwrite(&result, sizeof result, 1, batches->results[batch]);
        fwrite(text_string(&packed), 1, packed.length, batches->results[batch]);
        text_free(&packed);
    }
    fflush(batches->results[batch]);
    compiled_program_free(&program);
}

static bool take_result(FILE *results, Question *question, int64_t *answer, Error *error) {
    static const char LOST[] = "its process was killed, or the temporary folder is full";
    RunResult result;
    if (fread(&result, sizeof result, 1, results) != 1)
        return error_set(error, LOST);
    if (*result.error.message)
        return error_set(error, "%s", result.error.message);
    *answer = result.answer;
    if (result.reel_bytes == 0)
        return true;
    void *bytes = alloc_zeroed(result.reel_bytes, 1);
    if (fread(bytes, result.reel_bytes, 1, results) == 1)
        question->reel = reel_decode(bytes, result.reel_bytes, "its reel", error);
    else
        error_set(error, LOST);
    free(bytes);
    return question->reel != NULL;
}

// A terminal has one line, which is rewritten. A log gets a line now and then.
static void show_progress(Batches *batches) {
    enum { PROGRAMS_IN_A_LOG_LINE = 50 };
    const QuizRuns *runs = batches->runs;
    bool is_terminal = isatty(STDERR_FILENO), is_over = batches->finished == runs->count;
    bool is_due =
        is_terminal || is_over || batches->finished - batches->shown >= PROGRAMS_IN_A_LOG_LINE;
    if (!runs->shows_progress || !is_due)
        return;
    batches->shown = batches->finished;
    fprintf(stderr, "%swarpreel: %s has run %zu of %s%s", is_terminal ? "\r" : "",
            runs->compiler.name, batches->finished, format_plural(runs->count, "program").text,
            is_over || !is_terminal ? "\n" : "");
}

static void finish_batch(void *context, size_t batch) {
    Batches *batches = context;
    rewind(batches->results[batch]);
    for (size_t i = batch_start(batches, batch); i < batch_start(batches, batch + 1); i++) {
        Error cause;
        if (!*batches->error->message &&
            !take_result(batches->results[batch], batches->runs->questions[i], &batches->answers[i],
                         &cause))
            error_set(batches->error, "a question could not be run with %s: %s",
                      batches->runs->compiler.name, cause.message);
        batches->finished++;
    }
    if (!*batches->error->message)
        show_progress(batches);
}

static bool run_next_batches(Batches *batches, size_t jobs) {
    size_t left = batches->runs->count - batches->first, opened = 0;
    size_t count =
        smaller(align_up(left, batches->batch_size) / batches->batch_size, MOST_OPEN_RESULTS);
    while (opened < count && (batches->results[opened] = tmpfile()))
        opened++;
    if (opened < count)
        error_set(batches->error, "cannot make a temporary file: %s", strerror(errno));
    else
        worker_each((WorkerTasks){run_batch, finish_batch, batches, count, jobs}, batches->error);
    while (opened > 0)
        fclose(batches->results[--opened]);
    batches->first = batch_start(batches, count);
    return !*batches->error->message;
}

bool quiz_run(const QuizRuns *runs, int64_t *answers, Error *error) {
    size_t jobs = process_processor_count(), share = align_up(runs->count, jobs) / jobs;
    char *cache = cache_root(error);
    if (!cache)
        return false;
    *error = (Error){""};
    Batches batches = {
        runs, runs->keeps_reels ? 1 : smaller(larger(share, LEAST_IN_BATCH), MOST_IN_BATCH),
        .cache = cache, .error = error};
    batches.answers = answers;
    show_progress(&batches);
    bool is_run = true;
    while (is_run && batches.first < runs->count)
        is_run = run_next_batches(&batches, jobs);
    free(cache);
    return is_run;
}
