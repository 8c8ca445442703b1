// A reel in memory: all that one run recorded. It owns everything that it points to.
//
// The tracer fills one in and calls reel_write; every reader starts from reel_read, which checks
// each index, so that readers need not. Strings are never NULL unless a comment says so.
#ifndef WARPREEL_REEL_REEL_H
#define WARPREEL_REEL_REEL_H

#include "tracer/base/error.h"
#include "tracer/base/text.h"
#include "tracer/reel/block.h"
#include "tracer/reel/estimate.h"

typedef struct {
    uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

typedef struct {
    char *path; // relative to the folder of the run when inside it, else absolute
    char *text; // UTF-8 with \n line ends; empty when the file could not be read
} ReelSource;

typedef struct {
    uint32_t source; // REEL_NONE when unknown
    uint32_t line;   // from 1
} ReelLocation;

// One PTX instruction.
typedef struct {
    ReelLocation location; // in the user's own files wherever one is on the inlining chain
    uint32_t column;       // from 1; 0 when unknown
    char *ptx;
} ReelSite;

typedef struct {
    char *name;      // demangled, with template arguments but no parameters
    bool is_library; // from Thrust, CUB or the like: reports hide it by default
    ReelLocation location;
    LIST(ReelSite) sites;
} ReelKernel;

// A record that is still compressed. `size` is 0 if there is none.
typedef struct {
    size_t size;
    uint8_t *bytes;
} ReelPacked;

// One scalar within a struct.
typedef struct {
    char *name; // what follows the element: ".head", ".position.x", ".weights[2]"
    uint32_t offset, size;
    ValueKind value_kind;
} ReelField;

// Memory under the name that the program gives it. The arrays of one launch do not overlap.
typedef struct {
    char *name;      // "tree", "argument 2"
    char *type_name; // of one element: "int", "float4", "Particle"; empty when unknown
    Space space;
    uint64_t address, size; // the bytes it covers, in the same terms as ReelLane.address
    uint64_t origin;        // the address of element 0
    uint32_t element_size;  // bytes, at least 1
    uint32_t columns;       // elements in a row of a two-dimensional array, else 0
    ValueKind value_kind;
    uint32_t inferred_columns; // where `columns` is 0: as the launch seems to use it, or 0
    ReelPacked contents;       // see contents.h
    LIST(ReelField) fields;    // of an element that is a struct, as far as they are known
    bool is_incomplete;        // under --sample: it may lack what skipped blocks would have written
} ReelArray;

static inline bool array_has_halves(const ReelArray *array) {
    return array->element_size == 2 && array->value_kind == VALUE_FLOAT;
}

static inline uint32_t reel_array_columns(const ReelArray *array) {
    return array->columns ? array->columns : array->inferred_columns;
}

// An array of a graded case as the case left it, with what was expected.
typedef struct {
    ReelArray array; // under the lab's name
    uint32_t launch; // the last to write it, if that left it just so; else REEL_NONE
} ReelOutput;

typedef struct {
    ReelLocation location;
    char *array; // the array in this line's most wasteful access; empty when it has none
    Counters counters;
    uint64_t span;                  // what this line adds to the longest warp of block 0
    uint64_t bound_ns[BOUND_COUNT]; // its share of each of the estimate's bounds
} ReelLine;

// The counts of a launch. Launches that count the same share one.
typedef struct {
    Counters counters; // all blocks
    uint64_t span;
    LIST(ReelLine) lines; // all blocks; by source, then line
    LIST(ReelStep) steps; // block 0
    uint64_t steps_omitted;
    bool lines_omitted; // the recording budget was spent
    ReelEstimate estimate;
} ReelProfile;

// False for a launch that was only timed.
static inline bool profile_is_counted(const ReelProfile *profile) {
    return profile->counters.warp_instructions > 0;
}

// A part of the grid, for the overview: one warp, one block or a range of blocks.
typedef struct {
    uint64_t first_block, block_count;
    uint32_t warp; // REEL_NONE for all warps
    uint64_t warp_instructions, lane_instructions;
    uint64_t branches, divergent_branches;
    uint64_t sectors, bytes; // global loads and stores
    uint64_t wavefronts, bank_conflicts;
    uint32_t multiprocessor;   // where its first block ran; REEL_NONE on the CPU engine
    uint64_t start_ns, end_ns; // from the start of the launch; 0 on the CPU engine
    uint64_t skipped_blocks;   // by --sample; the counts are of the others, and not scaled
} ReelTile;

// A recorded block, still compressed: reel_unpack_block opens it.
typedef struct {
    uint64_t index;     // x + y * grid.x + z * grid.x * grid.y
    ReelPacked history; // see history.h
    uint8_t *packed;
    size_t packed_size;
} ReelPackedBlock;

typedef struct {
    uint32_t kernel, profile;
    Dim3 grid, block;
    uint64_t shared_bytes; // static and dynamic
    uint32_t device, stream;
    char *range;       // the current NVTX range; empty when none
    ReelLocation host; // the line that launched it
    LaunchOutcome outcome;
    uint64_t measured_ns; // on a real GPU, without instrumentation; else 0
    uint32_t repeats;     // an earlier launch of this kernel and shape whose recording is shown for
                          // this one, or REEL_NONE
    // These three are empty for a launch that was only counted.
    LIST(ReelArray) arrays;
    LIST(ReelTile) tiles;
    LIST(ReelPackedBlock) blocks; // by index
    uint64_t recording_ns;        // the extra time that a real GPU took to record it
    LIST(ReelSlice) schedule;     // empty for a launch that was only counted, or has no estimate
    // How many blocks --sample let run; 0 if it skipped none. The profile of a launch that
    // completed is then scaled to the grid.
    uint64_t sampled_blocks;
    bool follows_incomplete; // incomplete data may have chosen its branches or addresses
} ReelLaunch;

// One of the accesses or lines that a finding names.
typedef struct {
    ReelLocation location;
    char *label;   // "thread 8 of block 2 writes tree[17]"
    uint32_t site; // REEL_NONE for a host line, and then the rest is unset
    uint64_t block;
    uint32_t thread;
    Space space; // SPACE_NONE when no memory is involved
    uint64_t address;
    // For a side of a race between streams or with the host: its entry in the timeline, counted
    // from 1. It is 0 for host code, for an operation that was omitted, and in other findings.
    uint32_t operation;
} ReelPlace;

typedef struct {
    FindingKind kind;
    Severity severity;
    char *message;   // what happened, in a sentence or two
    char *advice;    // the usual fix
    uint32_t launch; // where it was first seen, or REEL_NONE
    uint64_t count;  // times seen
    LIST(ReelPlace) places;
} ReelFinding;

// An entry of the timeline.
typedef struct {
    OperationKind kind;
    uint32_t device, stream; // stream 0 is the default stream
    uint64_t start_ns, end_ns;
    uint64_t bytes;
    uint32_t launch; // for OPERATION_LAUNCH, else REEL_NONE
    ReelLocation host;
    uint64_t padding_bytes; // that it moves besides, since each row takes whole sectors
    // For a write to memory that kernels can reach, other than a launch: the first and last byte
    // that it wrote, and where they came from if that is such memory too and has no gaps. Else 0.
    uint64_t first_byte, last_byte, source;
    uint32_t function; // for OPERATION_LIBRARY: in the reel's library_functions
} ReelOperation;

// An arrow of the timeline: something waited for an operation to end. The order within one stream
// is not listed, nor is a blocking copy's wait for itself.
typedef struct {
    uint32_t from;     // the operation that was waited for
    uint32_t to;       // the later operation that waited, or REEL_NONE if the host did
    uint64_t host_ns;  // if the host did: when its call returned
    ReelLocation host; // the call that asked for the wait, if one did
} ReelWait;

typedef struct Reel {
    char *engine;        // "cpu" or "gpu"
    char *compiler;      // "nvcc 13.0.88"
    char *device_name;   // "NVIDIA H100 80GB HBM3", or the simulated device's name
    bool checked;        // the engine looked for races and undefined values
    bool measured_times; // false: the timeline is a model
    Ending ending;
    int32_t status;
    char *ending_message; // why it crashed or was refused; else empty
    LIST(ReelSource) sources;
    LIST(char *) phases;
    LIST(ReelKernel) kernels;
    LIST(ReelProfile) profiles;
    LIST(ReelLaunch) launches;
    LIST(ReelFinding) findings;
    LIST(ReelOperation) operations;
    uint64_t operations_omitted;
    LIST(char *) notes;    // for the user: what was left out, the new name of an old call
    LIST(ReelWait) waits;  // between operations that are listed; at most LIMIT_OPERATIONS
    bool checks_cut_short; // a check stopped at a limit, and a note says which
    ReelGpu gpu;
    LIST(ReelOutput) outputs;
    LIST(char *) command;           // the words after "warpreel" that made it; empty if unknown
    LIST(char *) library_functions; // that were called, such as "cublasSgemm"
    bool host_saw_incomplete;       // host code could read what lacks the results of skipped blocks
    // Not stored. Set for an untrusted program: only sources under the working folder are read.
    bool reads_only_local_sources;
    // Not stored, and borrowed while it is recorded: real paths, each followed by the text that the
    // file had when it was compiled. These files are not read.
    char *const *carried_sources;
    size_t carried_count;
} Reel;

// Building and freeing. Functions copy the strings that they are given, unless a comment says so.
Reel *reel_new(void);
void reel_free(Reel *reel);
// Returns the index of a source file. The first call for a file reads its text.
uint32_t reel_source(Reel *reel, const char *path);
// Adds a text that need not be in any file, and returns the path under which reel_source finds it:
// `name`, with a number after it if another text has that name. The reel owns the path.
const char *reel_add_source(Reel *reel, const char *name, const char *text);
// The text from the line's first non-blank character to the end of the file; empty if there is no
// such line.
const char *reel_line(const Reel *reel, ReelLocation location);
uint32_t reel_phase(Reel *reel, const char *name);
uint32_t reel_library_function(Reel *reel, const char *name);
// Adds a note, unless the reel has the same one.
void reel_note(Reel *reel, const char *format, ...) __attribute__((format(printf, 2, 3)));
// As reel_note, for a check that stopped at a limit. The verdict then says that it is incomplete.
void reel_check_cut_short(Reel *reel, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Takes ownership of the finding's strings and places. A finding with the kind, severity and lines
// of an earlier one only adds to its count. Returns whether it was new.
bool reel_add_finding(Reel *reel, ReelFinding finding);
// Frees a finding that may rest on what skipped blocks would have written, and says so in a note.
void reel_withhold_finding(Reel *reel, ReelFinding *finding);
// As reel_add_finding, for one about what the host does: withheld once it has seen such data.
bool reel_add_host_finding(Reel *reel, ReelFinding finding);
void reel_array_free(ReelArray *array);
void reel_finding_free(ReelFinding *finding);
// Takes ownership of the message.
void reel_set_ending(Reel *reel, Ending ending, char *message);
bool reel_has_errors(const Reel *reel);
// Whether --sample skipped blocks of any launch.
bool reel_is_sampled(const Reel *reel);
// Whether incomplete data may have chosen the branches or addresses of any launch.
bool reel_follows_incomplete(const Reel *reel);
// Whether an address is in an array that some launch left incomplete.
bool reel_is_incomplete_at(const Reel *reel, Space space, uint64_t address);
// The array that holds an address, or NULL.
const ReelArray *reel_array_at(const ReelLaunch *launch, Space space, uint64_t address);
// The field that holds an address, in or near the array; or NULL.
const ReelField *reel_field_at(const ReelArray *array, uint64_t address);

// The file: docs/reel-format.md.
bool reel_write(const Reel *reel, const char *path, Error *error);
Reel *reel_read(const char *path, Error *error);
// The same bytes, in memory. An error calls them `name`.
void reel_encode(Text *file, const Reel *reel);
Reel *reel_decode(const void *bytes, size_t size, const char *name, Error *error);
ReelPackedBlock reel_pack_block(uint64_t index, const ReelBlock *block);
// Opens launch->blocks.items[position] into an empty block, for reel_block_clear to free.
bool reel_unpack_block(const Reel *reel, const ReelLaunch *launch, size_t position,
                       ReelBlock *block, Error *error);

#endif
