#include "tracer/cpu/execute/team.h"

#include "tracer/base/numbers.h"
#include "tracer/cpu/execute/deferred.h"
#include "tracer/cpu/execute/execute.h"

#include <assert.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// These are in warp instructions, and shape only the speed.
enum {
    BATCH_INSTRUCTIONS = 1 << 15,
    SOLO_INSTRUCTIONS = 1 << 16, // a shorter launch starts no thread
    TURN_COST = 2000,            // of waiting for a turn, or of running a batch again
    MOST_CREDIT = 128 * TURN_COST,
};
// Recording a block takes long, and the others run far ahead meanwhile.
enum { BATCHES_PER_JOB = 128 };

// A batch that has run ahead is committed in two stages: its accesses are made, and then all is
// counted. Each stage takes the batches in order, and the two may work at once.
typedef enum { BATCH_BUSY, BATCH_READY, BATCH_MADE } BatchState;

typedef struct {
    uint64_t number;
    uint64_t first, end; // positions in the launch's order of blocks
    BatchState state;
    pthread_cond_t turn;
    Journal journal;
    TraceBatch *trace;    // NULL until it first runs ahead
    BlockResults results; // once it is ready
    uint64_t ahead_instructions;
    size_t bytes; // that it holds while it is ready
    bool has_waited, has_failed;
} Batch;

typedef struct {
    Job hooks;
    Team *team;
    pthread_t thread;
    Block *block;
    Batch *batch;
    uint64_t position; // of its block
    bool has_lost;     // its batch has failed, or is no longer wanted
} Worker;

struct Team {
    const LaunchState *launch;
    GlobalState *global;
    uint32_t worker_count, batch_count;
    bool is_stressed; // for tests: blocks run ahead wherever they can, however little that pays
    Worker *workers;  // the first is the caller's thread
    Block *unfinished;
    uint64_t blocks_ahead, batches_again; // that were committed, and that were run again
    // The lock guards the rest, and the batches' states.
    pthread_mutex_t lock;
    pthread_cond_t room;
    uint32_t started; // workers
    Batch **batches;  // a ring, by number
    LIST(Batch *) spare;
    size_t held_bytes;
    uint64_t next_number, next_position;
    uint64_t unmade;         // the number of the first batch whose accesses have not been made
    _Atomic uint64_t oldest; // the number of the batch that has the turn
    _Atomic bool is_over;
    uint64_t batch_blocks; // as many as the last batch suggests
    uint64_t instructions;
    int64_t credit; // what running ahead has gained lately
};

// NULL if it has not been taken yet.
static Batch *batch_numbered(const Team *team, uint64_t number) {
    return number < team->next_number ? team->batches[number % team->batch_count] : NULL;
}

static void *work(void *argument);

// Under the lock. Each new thread starts the next. If the system refuses one, fewer will do.
static void start_worker(Team *team) {
    if (team->started == team->worker_count || team->is_over ||
        team->next_position == team->launch->block_count)
        return;
    Worker *worker = &team->workers[team->started];
    team->started += pthread_create(&worker->thread, NULL, work, worker) == 0;
}

static void call_for_help(Team *team) {
    pthread_mutex_lock(&team->lock);
    start_worker(team);
    pthread_mutex_unlock(&team->lock);
}

// `position` is that of the running block, or the batch's end.
static void count_batch(Team *team, Batch *batch, Block *running, uint64_t position) {
    LaunchResults *results = team->global->results;
    deferred_count(&batch->journal, team->launch, team->global);
    trace_batch_commit(batch->trace, running ? running->trace : NULL);
    commit_results(&batch->results, team->launch, results);
    journal_clear(&batch->journal);
    results->blocks_done = position;
    team->blocks_ahead += position - batch->first;
}

static bool take_turn(Job *job) {
    Worker *worker = (Worker *)job;
    Team *team = worker->team;
    Batch *batch = worker->batch;
    Block *block = worker->block;
    if (worker->has_lost)
        return false;
    pthread_mutex_lock(&team->lock);
    batch->has_waited = team->oldest != batch->number;
    while (team->oldest != batch->number && !team->is_over)
        pthread_cond_wait(&batch->turn, &team->lock);
    worker->has_lost = team->is_over;
    pthread_mutex_unlock(&team->lock);
    worker->has_lost =
        worker->has_lost || !deferred_make(&batch->journal, team->launch, team->global, block);
    if (worker->has_lost)
        return block_stop(block, LAUNCH_INTERRUPTED, STICKY_NONE);
    count_batch(team, batch, block, worker->position);
    batch->ahead_instructions =
        block->results.instructions + (uint64_t)(block->counted_fuel - block->fuel);
    block->journal = NULL;
    return true;
}

static bool should_take_turn(const Worker *worker) {
    const Team *team = worker->team;
    return team->oldest == worker->batch->number || team->is_over ||
           trace_batch_bytes(worker->batch->trace) > LIMIT_JOURNAL_BYTES;
}

// A block that has read stale values may loop for ever, so the oldest must be checked.
static void refuel(Job *job) {
    Worker *worker = (Worker *)job;
    call_for_help(worker->team);
    if (worker->block->journal && should_take_turn(worker))
        take_turn(job);
}

static void wake_all(Team *team) {
    for (uint64_t number = team->oldest; number < team->next_number; number++)
        pthread_cond_signal(&batch_numbered(team, number)->turn);
    pthread_cond_broadcast(&team->room);
}

static void stop_others(Job *job) {
    Team *team = ((Worker *)job)->team;
    pthread_mutex_lock(&team->lock);
    team->is_over = true;
    wake_all(team);
    for (uint64_t number = team->oldest + 1; number < team->next_number; number++)
        while (batch_numbered(team, number)->state == BATCH_BUSY)
            pthread_cond_wait(&team->room, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void discard(Batch *batch, BlockTrace *running) {
    journal_clear(&batch->journal);
    trace_batch_discard(batch->trace, running);
    results_clear(&batch->results);
    batch->ahead_instructions = 0;
    batch->has_failed = true;
}

// Commits a block that has the turn. Returns whether the next may start.
static bool finish_block(Worker *worker) {
    Team *team = worker->team;
    Block *block = worker->block;
    LaunchResults *results = team->global->results;
    commit_block(block);
    if (block->live_threads) {
        block->job = NULL;
        team->unfinished = block;
        worker->block = NULL;
        return false;
    }
    // Recording a block takes many times as long as running it.
    if (results->instructions >= SOLO_INSTRUCTIONS / 4 &&
        trace_samples_block(team->launch->trace, block->index))
        call_for_help(team);
    trace_block_end(block->trace);
    results->blocks_done++;
    return !results->stop.stopped;
}

// Runs the worker's batch. Returns whether it is still ahead at its end, or has failed.
static bool run_blocks(Worker *worker, bool is_ahead) {
    Team *team = worker->team;
    Batch *batch = worker->batch;
    if (!worker->block)
        worker->block = block_new(team->launch, team->global);
    if (is_ahead && !batch->trace)
        batch->trace = trace_batch_new(team->global->results->trace);
    Block *block = worker->block;
    block->job = &worker->hooks;
    block->journal = is_ahead ? &batch->journal : NULL;
    worker->has_lost = false;
    for (worker->position = batch->first; worker->position < batch->end; worker->position++) {
        block_start(block, launch_block_at(team->launch, worker->position),
                    block->journal ? batch->trace : NULL);
        block_run(block);
        if (block->journal &&
            (block_has_news(block) || (!team->is_stressed && should_take_turn(worker))))
            take_turn(block->job);
        if (worker->has_lost) {
            discard(batch, block->trace);
            block_abandon(block);
            return true;
        }
        if (block->journal)
            trace_block_end(block->trace);
        else if (!finish_block(worker))
            return false;
    }
    if (!block->journal)
        return false;
    batch->results = block->results;
    batch->ahead_instructions = block->results.instructions;
    block->results = (BlockResults){0};
    return true;
}

// Batches are made as long as is quick. A block that needs its turn holds up the rest of its batch,
// so then they are short.
static void learn_from(Team *team, const Batch *batch, uint64_t instructions) {
    uint64_t blocks = batch->end - batch->first;
    uint64_t fitting = BATCH_INSTRUCTIONS * blocks / larger(instructions, 1);
    bool is_smooth = !batch->has_waited && !batch->has_failed;
    team->batch_blocks = is_smooth ? larger(smaller(fitting, 2 * team->batch_blocks), 1)
                                   : larger(team->batch_blocks / 2, 1);
    team->credit += (int64_t)batch->ahead_instructions - (is_smooth ? 0 : TURN_COST);
    team->credit = team->credit < MOST_CREDIT && !team->is_stressed ? team->credit : MOST_CREDIT;
}

static void set_aside(Team *team, Batch *batch) {
    team->held_bytes -= batch->bytes;
    batch->bytes = 0;
    *LIST_ADD(team->spare) = batch;
}

static Batch *spare_batch(Team *team) {
    if (team->spare.count > 0)
        return team->spare.items[--team->spare.count];
    Batch *batch = alloc_zeroed(1, sizeof *batch);
    pthread_cond_init(&batch->turn, NULL);
    return batch;
}

// Passes the turn on, and takes the lock.
static void retire(Team *team, Batch *batch) {
    LaunchResults *results = team->global->results;
    launch_poll(team->launch, results);
    pthread_mutex_lock(&team->lock);
    learn_from(team, batch, results->instructions - team->instructions);
    team->instructions = results->instructions;
    team->is_over = team->unfinished || results->stop.stopped || results->request != STOP_NO ||
                    results->blocks_done == team->launch->block_count || team->credit < 0 ||
                    team->global->must_keep_order;
    team->unmade = larger(team->unmade, ++team->oldest);
    set_aside(team, batch);
    if (team->is_over) {
        wake_all(team);
        return;
    }
    if (batch_numbered(team, team->oldest))
        pthread_cond_signal(&batch_numbered(team, team->oldest)->turn);
    pthread_cond_signal(&team->room);
}

// Under the lock. Returns NULL if there is none, or no room for one.
static Batch *take_batch(Team *team) {
    uint64_t left = team->launch->block_count - team->next_position;
    if (left == 0 || team->next_number - team->oldest == team->batch_count ||
        team->held_bytes > team->worker_count * LIMIT_JOURNAL_BYTES)
        return NULL;
    uint64_t share = larger(left / (2 * (uint64_t)team->worker_count), 1);
    Batch *batch = team->batches[team->next_number % team->batch_count] = spare_batch(team);
    batch->number = team->next_number++;
    batch->first = team->next_position;
    batch->end = team->next_position += smaller(team->batch_blocks, share);
    batch->state = BATCH_BUSY;
    batch->ahead_instructions = 0;
    batch->has_waited = batch->has_failed = false;
    if (team->started > 1 || team->instructions >= SOLO_INSTRUCTIONS || team->is_stressed)
        start_worker(team);
    return batch;
}

// Each of these three is called under the lock, and returns whether it found work.
static bool make_next(Team *team) {
    Batch *batch = batch_numbered(team, team->unmade);
    if (!batch || batch->state != BATCH_READY || batch->has_failed)
        return false;
    batch->state = BATCH_BUSY;
    pthread_mutex_unlock(&team->lock);
    bool is_made = deferred_make(&batch->journal, team->launch, team->global, NULL);
    if (!is_made)
        discard(batch, NULL);
    pthread_mutex_lock(&team->lock);
    batch->state = is_made ? BATCH_MADE : BATCH_READY;
    team->unmade += is_made;
    pthread_cond_signal(&team->room);
    return true;
}

static bool finish_oldest(Team *team, Worker *worker) {
    Batch *batch = batch_numbered(team, team->oldest);
    if (!batch || batch->state == BATCH_BUSY || (batch->state == BATCH_READY && !batch->has_failed))
        return false;
    batch->state = BATCH_BUSY;
    worker->batch = batch;
    pthread_mutex_unlock(&team->lock);
    team->batches_again += batch->has_failed;
    if (batch->has_failed)
        run_blocks(worker, false);
    else
        count_batch(team, batch, NULL, batch->end);
    retire(team, batch);
    return true;
}

static bool run_next(Team *team, Worker *worker) {
    Batch *batch = worker->batch = take_batch(team);
    if (!batch)
        return false;
    bool is_ahead = batch->number != team->oldest || (team->is_stressed && batch->first > 0);
    pthread_mutex_unlock(&team->lock);
    if (!run_blocks(worker, is_ahead)) {
        retire(team, batch);
        return true;
    }
    pthread_mutex_lock(&team->lock);
    batch->state = BATCH_READY;
    if (team->is_over)
        pthread_cond_broadcast(&team->room);
    batch->bytes = journal_bytes(&batch->journal) + trace_batch_bytes(batch->trace);
    team->held_bytes += batch->bytes;
    return true;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Team *team = worker->team;
    pthread_mutex_lock(&team->lock);
    while (!team->is_over)
        if (!make_next(team) && !finish_oldest(team, worker) && !run_next(team, worker))
            pthread_cond_wait(&team->room, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

Team *team_new(const LaunchState *launch, GlobalState *global) {
    if (launch->host->jobs < 2 || launch->block_count < 2 || launch->host->hooks ||
        launch->config->cooperative || launch->plan->uses_heap)
        return NULL;
    Team *team = alloc_zeroed(1, sizeof *team);
    team->launch = launch;
    team->global = global;
    team->worker_count = (uint32_t)smaller(launch->host->jobs, launch->block_count);
    team->is_stressed = getenv("WARPREEL_STRESS_JOBS") != NULL;
    team->batch_count = team->worker_count * BATCHES_PER_JOB;
    team->workers = alloc_zeroed(team->worker_count, sizeof *team->workers);
    team->batches = (Batch **)alloc_zeroed(team->batch_count, sizeof(Batch *));
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->room, NULL);
    for (uint32_t i = 0; i < team->worker_count; i++)
        team->workers[i] = (Worker){{take_turn, refuel, stop_others}, .team = team};
    return team;
}

Block *team_run(Team *team) {
    const LaunchResults *results = team->global->results;
    team->unfinished = NULL;
    team->started = 1;
    team->oldest = team->unmade = team->next_number;
    team->next_position = results->blocks_done;
    team->instructions = results->instructions;
    team->batch_blocks = 1;
    team->credit = (int64_t)(2 * team->worker_count + 16) * TURN_COST;
    team->is_over = false;
    work(&team->workers[0]);
    for (uint32_t i = 1; i < team->started; i++)
        pthread_join(team->workers[i].thread, NULL);
    for (uint64_t number = team->oldest; number < team->next_number; number++) {
        Batch *batch = batch_numbered(team, number);
        assert(batch->state != BATCH_BUSY);
        if (batch->state == BATCH_MADE)
            count_batch(team, batch, NULL, batch->end);
        else
            discard(batch, NULL);
        set_aside(team, batch);
    }
    return team->unfinished;
}

void team_free(Team *team) {
    if (!team)
        return;
    if (team->is_stressed)
        fprintf(stderr, "stress: %" PRIu64 " blocks ran ahead, %" PRIu64 " batches ran again\n",
                team->blocks_ahead, team->batches_again);
    for (uint32_t i = 0; i < team->worker_count; i++)
        if (team->workers[i].block)
            block_free(team->workers[i].block);
    for (size_t i = 0; i < team->spare.count; i++) {
        Batch *batch = team->spare.items[i];
        journal_free(&batch->journal);
        trace_batch_free(batch->trace);
        pthread_cond_destroy(&batch->turn);
        free(batch);
    }
    pthread_cond_destroy(&team->room);
    pthread_mutex_destroy(&team->lock);
    free((void *)team->batches);
    free((void *)team->spare.items);
    free(team->workers);
    free(team);
}
