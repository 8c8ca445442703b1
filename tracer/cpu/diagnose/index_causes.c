#include "tracer/cpu/diagnose/index_causes.h"

#include "tracer/cpu/state/registers.h"
#include "tracer/ptx/value_graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int64_t signed_value(const Warp *warp, uint32_t reg, uint32_t lane) {
    uint64_t bits = register_read(warp, reg, lane);
    bool is_wide = register_is_wide(&warp->launch->program->registers.items[reg]);
    return is_wide ? (int64_t)bits : (int32_t)bits;
}

// Registers mostly still hold what the instruction saw. It counts only if they explain its result.
static IndexOverflow overflow_at(const Warp *warp, uint32_t pc, uint32_t lane) {
    const Instruction *instruction = &warp->launch->code[pc];
    Opcode opcode = instruction->opcode;
    bool multiplies = (opcode == OP_MUL || opcode == OP_MAD) && instruction->mode == MODE_LO;
    if (!(multiplies || opcode == OP_ADD || opcode == OP_SHL) ||
        !type_is_integer(instruction->type) || type_size(instruction->type) != 4)
        return (IndexOverflow){0};
    int64_t result = signed_value(warp, instruction->destinations[0], lane), in[3] = {0};
    for (uint32_t i = 0; i < instruction->source_count; i++)
        in[i] = (int32_t)signed_value(warp, instruction->sources[i], lane);
    for (uint32_t i = 0; opcode == OP_ADD && i < 2; i++)
        if (instruction->sources[i] == instruction->destinations[0])
            in[i] = (int32_t)(uint32_t)(result - in[!i]);
    if (in[0] < 0 || in[1] < 0 || in[2] < 0 || (opcode == OP_SHL && in[1] > 31))
        return (IndexOverflow){0};
    int64_t exact = multiplies         ? in[0] * in[1] + in[2]
                    : opcode == OP_ADD ? in[0] + in[1]
                                       : in[0] << in[1];
    return (IndexOverflow){result < 0 && (int32_t)(uint32_t)exact == result, pc, exact,
                           (int32_t)result};
}

// A negative index is made from negative numbers, which are added to a pointer.
static bool may_carry_overflow(const Warp *warp, uint32_t node, uint32_t lane) {
    const Program *program = warp->launch->program;
    if (node >= program->registers.count)
        return true;
    int64_t value = signed_value(warp, node, lane);
    return value < 0 || value > (int64_t)DEVICE_RANGE_START / 2;
}

IndexOverflow find_overflow(const Warp *warp, uint32_t pc, uint32_t lane) {
    const Program *program = warp->launch->program;
    ValueGraph graph = value_graph_new(program);
    bool *is_suspect = alloc_zeroed(graph.node_count, sizeof *is_suspect);
    IndexOverflow found = {0};
    uint32_t base = warp->launch->code[pc].sources[0];
    is_suspect[base] = true;
    for (bool changed = true; changed && !found.has_happened;) {
        changed = false;
        for (uint32_t step = (uint32_t)program->instructions.count;
             !found.has_happened && step-- > 0;) {
            ValueStep steps[MAX_DESTINATIONS];
            if (!value_graph_steps(&graph, step, steps) || !is_suspect[steps->target])
                continue;
            found = overflow_at(warp, step, lane);
            for (uint32_t i = 0; i < steps->source_count; i++) {
                uint32_t source = steps->sources[i];
                if (!is_suspect[source] && may_carry_overflow(warp, source, lane))
                    is_suspect[source] = changed = true;
            }
        }
    }
    free(is_suspect);
    value_graph_free(&graph);
    return found;
}

void explain_overflow(Diagnosis *diagnosis, ThreadSite access, IndexOverflow overflow) {
    free(diagnosis->finding.advice);
    diagnosis->finding.advice =
        alloc_string("The index overflowed: an int holds at most 2147483647. Compute it in 64 "
                     "bits, with a cast before the arithmetic, as in `(size_t)row * width`.");
    access.pc = overflow.pc;
    diagnosis_add_thread(diagnosis, access,
                         text_format("computes %" PRId64 ", which overflows to %" PRId32,
                                     overflow.exact, overflow.wrapped));
}

// What a value may be computed from.
typedef enum {
    FROM_PITCH = 1 << 0,        // an argument that equals the pitch, in bytes
    FROM_SCALED_PITCH = 1 << 1, // that, multiplied by the size of an element
    FROM_PITCH_IN_ELEMENTS = 1 << 2,
    FROM_MEMORY = 1 << 3, // which may hold the pitch too
} PitchUse;

typedef struct {
    const LaunchState *launch;
    uint64_t pitch, element_size;
} PitchQuery;

static uint8_t use_of_number(const PitchQuery *query, uint64_t number) {
    return number == query->pitch                         ? FROM_PITCH
           : number == query->pitch / query->element_size ? FROM_PITCH_IN_ELEMENTS
                                                          : 0;
}

static uint8_t use_of_load(const PitchQuery *query, uint32_t pc, uint32_t destination) {
    uint64_t offset = 0, number = 0, size = type_size(query->launch->code[pc].type);
    if (!loads_parameter(query->launch->program, pc, &offset))
        return FROM_MEMORY;
    memcpy(&number, query->launch->config->parameters + offset + destination * size, size);
    return use_of_number(query, number);
}

static uint8_t use_of_step(const PitchQuery *query, uint32_t pc, ValueStep step,
                           const uint8_t *uses) {
    const Instruction *instruction = &query->launch->code[pc];
    Opcode opcode = instruction->opcode;
    const Register *factor = &query->launch->program->registers.items[instruction->sources[1]];
    bool multiplies = opcode == OP_MUL || opcode == OP_MAD;
    bool scales =
        factor->kind == REGISTER_CONSTANT &&
        (opcode == OP_SHL ? factor->value < 64 && 1ULL << factor->value == query->element_size
                          : multiplies && factor->value == query->element_size);
    uint8_t all = 0;
    for (uint32_t i = 0; i < step.source_count; i++) {
        uint8_t use = uses[step.sources[i]];
        if (use & FROM_PITCH &&
            (opcode == OP_SHR || opcode == OP_DIV || instruction->mode == MODE_HI))
            use = (uint8_t)(use - FROM_PITCH) | FROM_PITCH_IN_ELEMENTS;
        else if (use & FROM_PITCH && scales && i == 0)
            use = (uint8_t)(use - FROM_PITCH) | FROM_SCALED_PITCH;
        all |= use;
    }
    return all;
}

// Returns a set of PitchUse, for the address of the access.
static uint8_t pitch_uses(const PitchQuery *query, uint32_t access) {
    const Program *program = query->launch->program;
    ValueGraph graph = value_graph_new(program);
    uint8_t *uses = alloc_zeroed(graph.node_count, 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
            ValueStep steps[MAX_DESTINATIONS];
            for (uint32_t i = value_graph_steps(&graph, pc, steps); i-- > 0;) {
                uint8_t use = steps[i].source_count ? use_of_step(query, pc, steps[i], uses)
                                                    : use_of_load(query, pc, i);
                changed |= (use & ~uses[steps[i].target]) != 0;
                uses[steps[i].target] |= use;
            }
        }
    }
    uint8_t found = uses[query->launch->code[access].sources[0]];
    free(uses);
    value_graph_free(&graph);
    return found;
}

const char *pitch_advice(const Diagnosis *diagnosis, uint32_t pc, const Allocation *allocation,
                         uint64_t address) {
    if (!allocation->rows.pitch || allocation->size <= allocation->rows.pitch ||
        address < allocation->address)
        return NULL;
    const ReelArray *array = diagnosis_array(diagnosis, SPACE_GLOBAL, address, pc);
    PitchQuery query = {diagnosis->launch, allocation->rows.pitch, array ? array->element_size : 1};
    uint64_t offset = address - allocation->address;
    uint8_t uses = pitch_uses(&query, pc);
    if (offset < allocation->size && offset % query.pitch >= allocation->rows.width && !uses)
        return "The kernel steps from row to row by the width, but these rows are padded: they are "
               "a pitch apart. Pass the pitch that the allocation returned, and find a row with "
               "`(T *)((char *)base + row * pitch)`.";
    if (offset >= allocation->size && query.element_size > 1 && uses == FROM_SCALED_PITCH &&
        offset % (query.pitch * query.element_size) < allocation->rows.width)
        return "The pitch is in bytes, but the kernel uses it as a number of elements. Find a row "
               "with `(T *)((char *)base + row * pitch)`, or divide the pitch by sizeof(T).";
    return NULL;
}
