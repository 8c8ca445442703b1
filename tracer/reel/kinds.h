// The enums that a reel stores, each with a table of its properties.
//
// Look a property up in the table, as in EVENT_KINDS[kind].has_lanes, and never compare two
// enumerators. Their numbers are part of the file format: a new one takes the next unused number.
#ifndef WARPREEL_REEL_KINDS_H
#define WARPREEL_REEL_KINDS_H

#include "tracer/reel/finding_kinds.h"

#include <stdbool.h>

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_COUNT } Severity;

extern const char *const SEVERITY_NAMES[SEVERITY_COUNT];

#define FINDING_ENUMERATOR(id, number, ...) FINDING_##id = (number),
#define FINDING_ROW_INDEX(id, ...) FINDING_ROW_OF_##id,
enum { FINDING_KIND_TABLE(FINDING_ROW_INDEX) FINDING_ROW_COUNT };
typedef enum {
    FINDING_KIND_COUNT = FINDING_ROW_COUNT,
    FINDING_KIND_TABLE(FINDING_ENUMERATOR)
} FindingKind;
#undef FINDING_ENUMERATOR
#undef FINDING_ROW_INDEX
_Static_assert(FINDING_KIND_COUNT <= 32, "a set of kinds is a 32-bit mask");

typedef struct {
    const char *name;     // in reports, JSON, rubrics and results
    Severity severity;    // the usual one; a check may lower an error to a warning
    bool can_stop_kernel; // the grader may name it as the reason why a launch did not finish
    const char *title;    // a noun phrase, for feedback to students
} FindingKindInfo;

extern const FindingKindInfo FINDING_KINDS[FINDING_KIND_COUNT];

const char *finding_kind_name(FindingKind kind);

// What a warp did. `mask` and `detail` are fields of ReelEvent.
typedef enum {
    // `mask` executed `detail` consecutive instructions of one source line. Every instruction is in
    // one such event, which comes before the instruction's own events.
    EVENT_INSTRUCTIONS,
    EVENT_LOAD,
    EVENT_STORE,
    EVENT_ATOMIC,
    EVENT_SHUFFLE,
    EVENT_VOTE,      // vote, match or redux; `detail` is the lanes that voted true
    EVENT_BRANCH,    // conditional; `detail` is the lanes that jumped
    EVENT_SELECT,    // a choice made with no branch; `detail` is the lanes whose condition was true
    EVENT_BARRIER,   // these lanes arrive at a block barrier
    EVENT_WARP_SYNC, // __syncwarp
    EVENT_FENCE,
    EVENT_PHASE, // warpreel_phase; `detail` indexes the reel's phases
    EVENT_EXIT,  // these lanes exit
    EVENT_KIND_COUNT
} EventKind;

typedef struct {
    bool has_lanes; // it stores a ReelLane for each active lane
    bool is_access; // it reads or writes memory
} EventKindInfo;

extern const EventKindInfo EVENT_KINDS[EVENT_KIND_COUNT];

static inline bool event_has_lanes(EventKind kind) {
    return EVENT_KINDS[kind].has_lanes;
}

// A memory space.
typedef enum {
    SPACE_NONE,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_CONSTANT,
    SPACE_TEXTURE,
    SPACE_COUNT
} Space;

typedef struct {
    const char *name;
} SpaceInfo;

extern const SpaceInfo MEMORY_SPACES[SPACE_COUNT];

// An entry of the timeline.
typedef enum {
    OPERATION_LAUNCH,
    OPERATION_COPY_TO_DEVICE,
    OPERATION_COPY_TO_HOST,
    OPERATION_COPY_ON_DEVICE,
    OPERATION_COPY_ON_HOST,
    OPERATION_MEMSET,
    OPERATION_LIBRARY, // a call of cuBLAS, cuFFT or cuRAND, which is not traced
    OPERATION_KIND_COUNT
} OperationKind;

typedef struct {
    const char *name;   // in JSON
    const char *label;  // for one, on the timeline
    const char *plural; // for their total, in the report
} OperationKindInfo;

extern const OperationKindInfo OPERATION_KINDS[OPERATION_KIND_COUNT];

typedef enum {
    LAUNCH_COMPLETED,
    LAUNCH_FAULTED,     // an error finding or a trap stopped it
    LAUNCH_HUNG,        // it would never end, or ran out of time
    LAUNCH_INTERRUPTED, // Ctrl-C
    LAUNCH_UNSUPPORTED, // it uses something that the engine does not support
    LAUNCH_ABANDONED,   // under --sample: incomplete data may have stopped it. The program goes on.
    LAUNCH_OUTCOME_COUNT
} LaunchOutcome;

typedef struct {
    const char *name;   // in JSON
    const char *remark; // after the launch's title in the report; empty if it completed
} LaunchOutcomeInfo;

extern const LaunchOutcomeInfo LAUNCH_OUTCOMES[LAUNCH_OUTCOME_COUNT];

// How the whole run ended. `status` is a field of Reel.
typedef enum {
    ENDING_EXITED,      // `status` is the program's exit status
    ENDING_CRASHED,     // `status` is the signal
    ENDING_INTERRUPTED, // Ctrl-C
    ENDING_TIMED_OUT,
    ENDING_REFUSED, // the program needs something unsupported, or exceeded a limit
    ENDING_COUNT
} Ending;

extern const char *const ENDING_NAMES[ENDING_COUNT]; // in JSON

#endif
