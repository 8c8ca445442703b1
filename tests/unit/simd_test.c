// Every row kernel, in both of its builds, gives what the scalar rule gives. The kernels are found
// by trying all combinations of opcode, types, modifiers and register widths.
#include "tests/unit/harness.h"
#include "tracer/isa/scalar.h"
#include "tracer/isa/simd.h"

#include <string.h>

enum { NARROW = 3, WIDE, PREDICATE, ROUNDS = 60 };

static Register REGISTERS[] = {
    [NARROW] = {.type = TYPE_B32}, [WIDE] = {.type = TYPE_B64}, [PREDICATE] = {.type = TYPE_PRED}};
static const Program PROGRAM = {.registers = {REGISTERS, COUNT_OF(REGISTERS), 0}};

static uint64_t random_value(uint64_t *state, bool is_wide) {
    static const uint32_t NARROW_EDGES[] = {
        0,          1,          2,          31,         32,         33,         64,
        0xffff,     0x8000,     0x7fffffff, 0x80000000, 0xffffffff, 0x3f800000, 0xbf800000,
        0x7f800000, 0xff800000, 0x7f800001, 0x00800000, 0x807fffff, 0x4f000000, 0xcf000000,
        0x7f7fffff, 0x3f000000, 0x40200000, 0xc2fc0000, 0xc2fc0001, 0x33800000,
    };
    static const uint64_t WIDE_EDGES[] = {
        0,         1,         UINT64_MAX,         0x3ff0000000000000, 0x7ff0000000000000,
        INT64_MAX, 1UL << 63, 0xfff0000000000000, 0x7ff0000000000001, 0xfff8000000000123,
    };
    uint64_t choice = harness_random(state), bits = harness_random(state);
    if (choice % 2)
        return choice % 3 ? bits : bits >> (choice >> 8) % 64;
    return is_wide ? WIDE_EDGES[bits % COUNT_OF(WIDE_EDGES)]
                   : NARROW_EDGES[bits % COUNT_OF(NARROW_EDGES)];
}

static WarpRegister random_row(uint64_t *state, uint32_t held) {
    WarpRegister row = {0};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (held == WIDE)
            row.wide[lane] = random_value(state, true);
        else
            row.narrow[lane] = (uint32_t)random_value(state, false);
    }
    if (held == PREDICATE)
        row.mask = (uint32_t)harness_random(state);
    return row;
}

static uint64_t lane_value(const WarpRegister *row, uint32_t held, uint32_t lane) {
    return held == WIDE     ? row->wide[lane]
           : held == NARROW ? row->narrow[lane]
                            : row->mask >> lane & 1;
}

// The bits of a result that count: a 16-bit register's upper half may hold anything.
static uint64_t result_bits(const Instruction *form) {
    bool is_short = type_size(form->type) < 4 && form->mode != MODE_WIDE && form->opcode != OP_CVT;
    return form->destinations[0] == WIDE ? UINT64_MAX : is_short ? 0xffff : UINT32_MAX;
}

static bool agrees(const Instruction *form, SimdFunction kernel, uint64_t *state, uint32_t mask) {
    WarpRegister sources[3];
    for (int i = 0; i < 3; i++)
        sources[i] = random_row(state, form->sources[i]);
    uint32_t held = form->destinations[0];
    bool in_place = held == form->sources[0];
    WarpRegister before = in_place ? sources[0] : random_row(state, held), out = before;
    kernel(&out, in_place ? &out : &sources[0], &sources[1], &sources[2], mask);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t in[MAX_SOURCES] = {0},
                 wanted[MAX_DESTINATIONS] = {lane_value(&before, held, lane)};
        for (int i = 0; i < form->source_count; i++)
            in[i] = lane_value(&sources[i], form->sources[i], lane);
        if (lanes_have(mask, lane))
            scalar_function(form)(form, in, wanted);
        uint64_t found = lane_value(&out, held, lane);
        if ((found ^ wanted[0]) & result_bits(form))
            return EXPECT_THAT(false,
                               "opcode %d, types %d %d, mode %d: %lx %lx %lx gives %lx, not %lx",
                               form->opcode, form->type, form->second_type, form->mode, in[0],
                               in[1], in[2], found, wanted[0]);
    }
    return true;
}

static uint32_t register_for(PtxType type) {
    return type == TYPE_PRED ? PREDICATE : type_size(type) == 8 ? WIDE : NARROW;
}

// Gives the form the registers that a compiler would.
static void add_registers(Instruction *form, int source_count) {
    PtxType result = form->type + (form->mode == MODE_WIDE && type_size(form->type) < 8);
    form->destination_count = 1;
    form->destinations[0] = form->opcode == OP_SETP ? PREDICATE : register_for(result);
    form->source_count = (uint8_t)source_count;
    for (int i = 0; i < source_count; i++)
        form->sources[i] = register_for(form->opcode == OP_CVT ? form->second_type : form->type);
    if (form->opcode == OP_SHL || form->opcode == OP_SHR)
        form->sources[1] = NARROW;
    if (form->opcode == OP_PACK)
        form->sources[0] = form->sources[1] = NARROW;
    if (form->opcode == OP_SELP || form->opcode == OP_MAD)
        form->sources[2] = form->opcode == OP_SELP ? PREDICATE : register_for(result);
}

// Gives 1 if the form has a kernel.
static int check(const Instruction *form) {
    SimdFunction kernels[] = {simd_function(&PROGRAM, form), NULL};
    if (!kernels[0])
        return 0;
    kernels[1] = simd_function_portable(&PROGRAM, form);
    uint64_t state = 1;
    bool holds = true;
    for (int round = 0; round < ROUNDS && holds; round++)
        holds = agrees(form, kernels[round % 2], &state,
                       round % 3 ? ALL_LANES : (uint32_t)harness_random(&state));
    return 1;
}

static int check_modifiers(Instruction form) {
    static const Instruction VARIANTS[] = {
        {0},
        {.flags = FLAG_SAT},
        {.flags = FLAG_FTZ},
        {.flags = FLAG_CLAMP},
        {.flags = FLAG_APPROX},
        {.flags = FLAG_APPROX | FLAG_FTZ},
        {.flags = FLAG_TO_INTEGER},
        {.flags = FLAG_TO_INTEGER, .rounding = ROUND_ZERO},
        {.flags = FLAG_TO_INTEGER, .rounding = ROUND_DOWN},
        {.flags = FLAG_ROUNDED, .rounding = ROUND_DOWN},
    };
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(VARIANTS) && scalar_function(&form); i++) {
        form.flags = VARIANTS[i].flags;
        form.rounding = VARIANTS[i].rounding;
        for (int source_count = 1; source_count <= 3; source_count++) {
            add_registers(&form, source_count);
            found += check(&form);
        }
    }
    return found;
}

TEST(arithmetic_logic_and_comparisons_agree) {
    int found = 0;
    for (uint8_t opcode = 0; opcode < (uint8_t)OP_COUNT; opcode++) {
        if (!opcode_has(opcode, OPCODE_SCALAR))
            continue;
        bool has_modes =
            opcode == OP_MUL || opcode == OP_MAD || opcode == OP_SHF || opcode == OP_SETP;
        for (uint8_t type = TYPE_PRED; type < (uint8_t)TYPE_COUNT; type++)
            for (uint8_t mode = 0; mode < (uint8_t)(has_modes ? MODE_COUNT : 1); mode++)
                found += check_modifiers((Instruction){opcode, type, .mode = mode});
    }
    EXPECT_THAT(found >= 240, "only %d forms have kernels", found);
}

TEST(conversions_agree) {
    int found = 0;
    for (uint8_t to = TYPE_PRED; to < (uint8_t)TYPE_COUNT; to++)
        for (uint8_t from = TYPE_PRED; from < (uint8_t)TYPE_COUNT; from++)
            found += check_modifiers((Instruction){OP_CVT, to, .second_type = from});
    EXPECT_THAT(found >= 50, "only %d forms have kernels", found);
    Instruction from_wide = {OP_CVT, TYPE_S64, .second_type = TYPE_S32};
    add_registers(&from_wide, 1);
    from_wide.sources[0] = WIDE;
    EXPECT(check(&from_wide));
}

TEST(address_conversions_agree) {
    for (uint8_t space = PTX_GLOBAL; space <= (uint8_t)PTX_LOCAL; space++) {
        Instruction form = {OP_CVTA, TYPE_U64, .space = space};
        add_registers(&form, 1);
        EXPECT(check(&form));
        form.flags = FLAG_TO;
        EXPECT(check(&form));
        form.offset = 8;
        EXPECT(!check(&form));
    }
}
