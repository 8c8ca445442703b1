// Every PTX opcode that warpreel decodes, with its operands and the modifiers that it may carry.
// An instruction with any other modifier decodes as OP_UNKNOWN, so none is ever ignored by
// accident.
//
// Operands read "destinations:sources", a letter each. After '?' the rest may be absent.
//   t  of the instruction's type        s  of its second type         w  doubled by .wide
//   u  32 bits                          q  64 bits                    p  a predicate
//   v  one value, or several in braces  m  an address in brackets     l  a label
// An empty string means that decode.c has a rule of its own for the opcode.
#ifndef WARPREEL_PTX_OPCODES_H
#define WARPREEL_PTX_OPCODES_H

#define ROUNDED "rn rz rm rp ftz "
#define COMPARED "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz"
#define SPACES "global shared shared::cta local const param param::entry param::func "
#define ORDERED "weak volatile relaxed acquire release acq_rel cta cluster gpu sys "
#define CACHED                                                                                     \
    "v2 v4 nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged L1::evict_first "          \
    "L1::evict_last L1::no_allocate L2::64B L2::128B L2::256B"
#define UPDATED "and or xor cas exch add inc dec min max noftz"

// X(NAME, spelling, operands, modifiers). Those up to OP_LAST_SCALAR work on each lane alone.
#define PTX_OPCODES(X)                                                                             \
    X(MOV, "mov", "v:v", "")                                                                       \
    X(PACK, "", "", "")                                                                            \
    X(UNPACK, "", "", "")                                                                          \
    X(CVT, "cvt", "t:s?s", ROUNDED "rni rzi rmi rpi sat")                                          \
    X(CVTA, "cvta", "t:t", SPACES "to")                                                            \
    X(ISSPACEP, "isspacep", "p:q", SPACES)                                                         \
    X(ADD, "add", "t:tt", ROUNDED "sat cc")                                                        \
    X(SUB, "sub", "t:tt", ROUNDED "sat cc")                                                        \
    X(ADDC, "addc", "t:tt", "cc")                                                                  \
    X(SUBC, "subc", "t:tt", "cc")                                                                  \
    X(MUL, "mul", "w:tt", ROUNDED "sat lo hi wide")                                                \
    X(MAD, "mad", "w:ttw", ROUNDED "sat lo hi wide cc")                                            \
    X(MADC, "madc", "t:ttt", "lo hi cc")                                                           \
    X(FMA, "fma", "t:ttt", ROUNDED "sat")                                                          \
    X(MUL24, "mul24", "t:tt", "lo hi")                                                             \
    X(MAD24, "mad24", "t:ttt", "lo hi sat")                                                        \
    X(SAD, "sad", "t:ttt", "")                                                                     \
    X(DP4A, "dp4a", "t:ttt", "")                                                                   \
    X(DP2A, "dp2a", "t:ttt", "lo hi")                                                              \
    X(DIV, "div", "t:tt", ROUNDED "approx full")                                                   \
    X(REM, "rem", "t:tt", "")                                                                      \
    X(MIN, "min", "t:tt", "ftz")                                                                   \
    X(MAX, "max", "t:tt", "ftz")                                                                   \
    X(AND, "and", "t:tt", "")                                                                      \
    X(OR, "or", "t:tt", "")                                                                        \
    X(XOR, "xor", "t:tt", "")                                                                      \
    X(ABS, "abs", "t:t", "ftz")                                                                    \
    X(NEG, "neg", "t:t", "ftz")                                                                    \
    X(NOT, "not", "t:t", "")                                                                       \
    X(CNOT, "cnot", "t:t", "")                                                                     \
    X(LOP3, "lop3", "t:tttu", "")                                                                  \
    X(SHL, "shl", "t:tu", "")                                                                      \
    X(SHR, "shr", "t:tu", "")                                                                      \
    X(SHF, "shf", "t:ttu", "l r clamp wrap")                                                       \
    X(PRMT, "prmt", "t:ttt", "f4e b4e rc8 ecl ecr rc16")                                           \
    X(POPC, "popc", "u:t", "")                                                                     \
    X(CLZ, "clz", "u:t", "")                                                                       \
    X(BFIND, "bfind", "u:t", "shiftamt")                                                           \
    X(FNS, "fns", "t:ttt", "")                                                                     \
    X(BREV, "brev", "t:t", "")                                                                     \
    X(BFE, "bfe", "t:tuu", "")                                                                     \
    X(BFI, "bfi", "t:ttuu", "")                                                                    \
    X(BMSK, "bmsk", "t:tt", "clamp wrap")                                                          \
    X(SZEXT, "szext", "t:tu", "clamp wrap")                                                        \
    X(COPYSIGN, "copysign", "t:tt", "")                                                            \
    X(RCP, "rcp", "t:t", ROUNDED "approx")                                                         \
    X(SQRT, "sqrt", "t:t", ROUNDED "approx")                                                       \
    X(RSQRT, "rsqrt", "t:t", "approx ftz")                                                         \
    X(SIN, "sin", "t:t", "approx ftz")                                                             \
    X(COS, "cos", "t:t", "approx ftz")                                                             \
    X(LG2, "lg2", "t:t", "approx ftz")                                                             \
    X(EX2, "ex2", "t:t", "approx ftz")                                                             \
    X(TANH, "tanh", "t:t", "approx")                                                               \
    X(TESTP, "testp", "p:t", "finite infinite number notanumber normal subnormal")                 \
    X(SETP, "setp", "p:tt?p", COMPARED)                                                            \
    X(SET, "set", "t:ss?p", COMPARED)                                                              \
    X(SLCT, "slct", "t:tts", "ftz")                                                                \
    X(SELP, "selp", "t:ttp", "")                                                                   \
    X(LD, "ld", "v:m", SPACES ORDERED CACHED)                                                      \
    X(LDU, "ldu", "v:m", "global v2 v4")                                                           \
    X(ST, "st", ":mv", SPACES ORDERED CACHED)                                                      \
    X(ATOM, "atom", "t:mt?t", SPACES ORDERED UPDATED)                                              \
    X(RED, "red", ":mt", SPACES ORDERED UPDATED)                                                   \
    X(TEX, "tex", "", "1d 2d v4")                                                                  \
    X(PREFETCH, "prefetch", ":m", "global local L1 L2")                                            \
    X(MEMBAR, "membar", ":", "cta gl sys")                                                         \
    X(FENCE, "fence", ":", "sc acq_rel acquire release cta cluster gpu sys")                       \
    X(NANOSLEEP, "nanosleep", ":u", "")                                                            \
    X(ACTIVEMASK, "activemask", "t:", "")                                                          \
    X(CLOCK, "", "", "")                                                                           \
    X(PHASE, "", "", "")                                                                           \
    X(SHFL, "shfl", "t:tuuu", "sync up down bfly idx")                                             \
    X(VOTE, "vote", "t:pu", "sync all any uni ballot")                                             \
    X(MATCH, "match", "u:tu", "sync all any")                                                      \
    X(REDUX, "redux", "t:tu", "sync add min max and or xor")                                       \
    X(WARP_SYNC, "", ":u", "")                                                                     \
    X(BAR, "bar", "", "cta sync arrive red warp popc and or")                                      \
    X(BARRIER, "barrier", "", "cta sync arrive red aligned popc and or")                           \
    X(BRA, "bra", ":l", "uni")                                                                     \
    X(BRX, "brx", "", "idx uni")                                                                   \
    X(CALL, "call", "", "uni")                                                                     \
    X(RET, "ret", ":", "uni")                                                                      \
    X(EXIT, "exit", ":", "")                                                                       \
    X(TRAP, "trap", ":", "")                                                                       \
    X(BRKPT, "brkpt", ":", "")                                                                     \
    X(UNKNOWN, "", "", "")

#define OPCODE_ENUMERATOR(name, spelling, operands, modifiers) OP_##name,

// Decoding leaves no OP_LDU, OP_FENCE, OP_BARRIER, OP_BRX or OP_BRKPT: each becomes its neighbour.
typedef enum {
    PTX_OPCODES(OPCODE_ENUMERATOR) OP_COUNT,
    OP_LAST_SCALAR = OP_SELP,
    OP_FIRST_CONTROL = OP_SHFL, // from here on, each ends a run: the active lanes may change
} Opcode;

#endif
