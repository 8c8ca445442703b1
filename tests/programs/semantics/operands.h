// Operands for instructions: every pair of 32 edge values, then random ones.
#include "common.h"

enum { EDGES = 32, CASES = EDGES * EDGES + 512 };
// I is an integer, N a count of bits, H a pair of halves, B a pair of bfloats, F a float.
enum Kind { I16, I32, I64, N32, H16, H32, B16, B32, F32, F64, KINDS };

static const Bits EDGE_VALUES[KINDS][EDGES] = {
    {0, 1, 2, 3, 7, 15, 16, 17, 31, 32, 100, 127, 128, 129, 255, 256, 0x1234, 0x3fff, 0x4000,
     0x5555, 0x7ffe, 0x7fff, 0x8000, 0x8001, 0xaaaa, 0xc000, 0xff00, 0xff7f, 0xff80, 0xfff9, 0xfffe,
     0xffff},
    {0, 1, 2, 3, 7, 31, 32, 127, 128, 255, 256, 2049, 0x7fff, 0x8000, 65519, 65520, 0xffff,
     0x10000, 0x7fffff, 0x800000, 0x1000001, 0x1000003, 0x12345678, 0x7fffffff, 0x80000000,
     0x80000001, 0xdeadbeef, 0xffff7fff, 0xffffff80, 0xfffffff9, 0xfffffffe, 0xffffffff},
    {0, 1, 2, 3, 7, 63, 64, 255, 0x8000, 0x10000, 0x1000001, 0x7fffffff, 0x80000000, 0xffffffff,
     0x100000000, 0x100000001, 0x20000000000001, 0x20000000000003, 0x123456789abcdef0,
     0x4000004000000001, 0x7fffffffffffffff, 0x8000000000000000, 0x8000000000000001,
     0x8000008000000000, 0xdeadbeefcafef00d, 0xffffffff00000000, 0xffffffff7fffffff,
     0xffffffff80000000, 0xffffffffffff8000, 0xfffffffffffffff9, 0xfffffffffffffffe,
     0xffffffffffffffff},
    {0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 20, 24, 28, 30, 31, 32, 33, 40, 48, 62, 63, 64, 65,
     100, 128, 255, 256, 0x80000000, 0xffffffff},
    {0, 0x8000, 1, 0x8001, 0x3ff, 0x400, 0x8400, 0x401, 0x1000, 0x3555, 0x37ff, 0x3800, 0xb800,
     0x3bff, 0x3c00, 0xbc00, 0x3c01, 0x3e00, 0xbe00, 0x4000, 0x4100, 0x4200, 0x57f8, 0xd808, 0x5bfc,
     0x6800, 0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7e00, 0xfc01},
    {},
    {0, 0x8000, 1, 0x8001, 0x7f, 0x80, 0x8080, 0x81, 0x3b80, 0x3eab, 0x3eff, 0x3f00, 0xbf00, 0x3f7f,
     0x3f80, 0xbf80, 0x3f81, 0x3fc0, 0xbfc0, 0x4000, 0x4020, 0x4040, 0x42ff, 0xc301, 0x4f00, 0x5f00,
     0x7f7f, 0xff7f, 0x7f80, 0xff80, 0x7fc0, 0xff81},
    {},
    {0, 0x80000000, 1, 0x807fffff, 0x00800000, 0x80800001, 0x33000000, 0x33800000, 0x387fe000,
     0x3eaaaaab, 0x3f000000, 0xbf000000, 0x3f7fffff, 0x3f800000, 0xbf800000, 0x3f800001, 0x3fc00000,
     0xc0200000, 0x40400000, 0x437f8000, 0x477ff000, 0x4b800000, 0x4f000000, 0xcf000001, 0x4f800000,
     0x5f000000, 0x7f7fffff, 0xff7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xff812345},
    // One NaN only: which of two is passed on depends on how the assembler orders the operands.
    {0, 0x8000000000000000, 1, 0x800fffffffffffff, 0x0010000000000000, 0x36a0000000000000,
     0x380fffffe0000000, 0xb80ffffff0000000, 0x3ca0000000000000, 0x3fd5555555555555,
     0x3fe0000000000000, 0xbfe0000000000000, 0x3fefffffffffffff, 0x3ff0000000000000,
     0xbff0000000000000, 0x3ff0000000000001, 0x3ff0000010000000, 0x3ff8000000000000,
     0xc004000000000000, 0x4008000000000000, 0x40effe0000000000, 0x41dfffffffe00000,
     0xc1e0000000100000, 0x41f0000000000000, 0x43e0000000000000, 0x43f0000000000000,
     0x47effffff0000000, 0x7fefffffffffffff, 0xffefffffffffffff, 0x7ff0000000000000,
     0xfff0000000000000, 0xfff4123456789abc},
};

// Random floats have exponents near zero, so that sums and conversions round.
static Bits random_operand(Kind kind) {
    Bits bits = next_random(), spread = next_random();
    switch (kind) {
    case N32:
        return bits % 70;
    case F32:
        return (bits & 0x807fffff) | (120 + spread % 32) << 23;
    case F64:
        return (bits & 0x800fffffffffffff) | (1010 + spread % 64) << 52;
    case I32:
    case I64:
        return spread % 2 ? bits : bits >> spread / 2 % 64;
    default:
        return bits;
    }
}

static Bits edge_operand(Kind kind, int index) {
    if (kind == H32 || kind == B32)
        return EDGE_VALUES[kind - 1][index * 5 % EDGES] << 16 | EDGE_VALUES[kind - 1][index];
    return EDGE_VALUES[kind][index];
}

// Indexed by kind, then by operand, then by case.
typedef Bits Operands[KINDS][3][CASES];

static Operands *make_operands() {
    Operands *operands = zeroed_managed<Operands>(1);
    for (int kind = 0; kind < KINDS; kind++) {
        for (int i = 0; i < CASES; i++) {
            int edges[3] = {i % EDGES, i / EDGES, (i * 7 + i / EDGES * 3) % EDGES};
            for (int place = 0; place < 3; place++)
                (*operands)[kind][place][i] = i < EDGES * EDGES
                                                  ? edge_operand((Kind)kind, edges[place])
                                                  : random_operand((Kind)kind);
        }
    }
    return operands;
}

#define TYPE_I16 unsigned short
#define TYPE_H16 unsigned short
#define TYPE_B16 unsigned short
#define TYPE_I32 unsigned
#define TYPE_N32 unsigned
#define TYPE_H32 unsigned
#define TYPE_B32 unsigned
#define TYPE_F32 unsigned
#define TYPE_I64 Bits
#define TYPE_F64 Bits
#define HELD_I16 "h"
#define HELD_H16 "h"
#define HELD_B16 "h"
#define HELD_I32 "r"
#define HELD_N32 "r"
#define HELD_H32 "r"
#define HELD_B32 "r"
#define HELD_F32 "r"
#define HELD_I64 "l"
#define HELD_F64 "l"
