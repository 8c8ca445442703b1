// usage: expressions SEED COUNT
// Prints a CUDA program with COUNT random functions of integers and floats, none of which has
// undefined behaviour. It computes each on the host and on the device, and prints "ok" if the two
// agree, or else the functions that differ. Compile it with -fmad=false.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { INPUTS = 3, MAX_STEPS = 5 };

typedef struct {
    const char *name;
    const char *as_unsigned; // NULL for a float
    const char *wrapping;    // an unsigned type that is not promoted to int
    unsigned bits;
} Type;

static const Type types[] = {
    {"s8", "u8", "u32", 8},        {"u8", "u8", "u32", 8},       {"s16", "u16", "u32", 16},
    {"u16", "u16", "u32", 16},     {"s32", "u32", "u32", 32},    {"u32", "u32", "u32", 32},
    {"s64", "u64", "u64", 64},     {"u64", "u64", "u64", 64},    {"s128", "u128", "u128", 128},
    {"u128", "u128", "u128", 128}, {"float", NULL, "float", 32}, {"double", NULL, "double", 64},
};

// In a form, A, B and C are operands of the step's type T. U is T without its sign, and P its
// wrapping type. W is its width. J and K are constants from 1 to W - 1, and M is any constant.
static const char *const integer_forms[] = {
    "(P)A + (P)B",
    "(P)A - (P)B",
    "(P)A * (P)B",
    "(P)A * (P)B + (P)C",
    "(P)A * (P)M",
    "-(P)A",
    "A & B",
    "A | ~B",
    "A ^ B",
    "(A & B) | (~A & C)",
    "(P)A << (B & (W - 1))",
    "A >> (B & (W - 1))",
    "(P)A << K",
    "A >> K",
    "(U)B < W ? (P)A << B : 0",
    "(U)B < W ? A >> B : 0",
    "(U)B < 32 ? (u32)A << B : 0",
    "(U)B > 31 ? 0 : (u32)A >> B",
    "(P)((A & M) >> K) ^ (P)(A & M)",
    "(P)((T)(A & ~(P)0 << J) >> K) + (P)(A & ~(P)0 << J)",
    "(P)(A >> K & 255) + (P)(A >> K)",
    "A >> ((U)B < W ? B : W - 1)",
    "(P)(U)A << (B & (W - 1)) | (U)A >> (-(u32)B & (W - 1))",
    "(U)A >> (B & (W - 1)) | (P)(U)A << (-(u32)B & (W - 1))",
    "(U)B % W ? (P)(U)A << (U)B % W | (U)A >> (W - (U)B % W) : (U)A",
    "(P)(U)A << K | (U)A >> (W - K)",
    "(P)(U)A << K | (U)B >> (W - K)",
    "C & (W - 1) ? (P)A << (C & (W - 1)) | (U)B >> (W - (C & (W - 1))) : (U)A",
    "C & (W - 1) ? (U)B >> (C & (W - 1)) | (P)A << (W - (C & (W - 1))) : (U)B",
    "A >> K & (((P)1 << J) - 1)",
    "(A & (((P)1 << J) - 1) << K) >> K",
    "(T)(A & (((P)1 << J) - 1) << K) >> J",
    "(T)(A & M) >> K",
    "(T)((P)A << J) >> K",
    "A >> (B & (W - 1)) & (((P)1 << (C & (W - 1))) - 1)",
    "((P)A & ~((P)255 << K)) | ((P)B & 255) << K",
    "swap_bytes((U)A)",
    "(P)(u8)(A >> K) | (P)(u8)B << 8 | (P)(s8)(C >> J) << 16",
    "(u64)(u32)A * (u32)B >> 32",
    "(s64)(s32)A * (s32)B >> K % 64",
    "(s64)(s32)A * (s32)M",
    "(u64)(s32)A << K % 64",
    "(u64)(u32)A << K % 64",
    "(s32)(s16)A * (u16)B",
    "(u32)(s16)A << K % 32",
    "(u128)(u64)A * (u64)B >> 64",
    "(s128)(s64)A * (s64)B >> 64",
    "quotient(A, B)",
    "modulus(A, B)",
    "quotient(A, M)",
    "modulus(A, M)",
    "(P)quotient(A, B) + (P)modulus(A, B)",
    "A < B ? A : B",
    "A > B ? A : B",
    "A < 0 ? -(P)A : (P)A",
    "A > B ? (P)A - (P)B : (P)B - (P)A",
    "(U)((P)A + (P)B) < (U)A ? ~(P)0 : (P)A + (P)B",
    "(U)A > (U)B ? (P)A - (P)B : 0",
    "A < -128 ? -128 : A > 127 ? 127 : A",
    "(A > B) - (A < B)",
    "-(A <= B)",
    "A == M || B != C",
    "(A >= B) ^ (C & 1)",
    "(bool)(A & 1) == (B < C) ? A : C",
    "count_ones(A)",
    "leading_zeros((u64)A)",
    "first_one((u32)A)",
};

// The sign of a NaN, and which zero is the smaller, are left open, so no form depends on them.
static const char *const float_forms[] = {
    "A + B",
    "A - B",
    "A * B",
    "A / B",
    "A / M",
    "A * B + C",
    "-A",
    "1 - A",
    "fma(A, B, C)",
    "sqrt(A)",
    "fabs(A)",
    "floor(A)",
    "ceil(A)",
    "trunc(A)",
    "rint(A)",
    "round(A)",
    "fmod(A, B)",
    "fmin(A, B) + 0",
    "fmax(A, B) + 0",
    "copysign(A, B == B ? B : 1)",
    "A < B ? A : B",
    "A >= B ? A : C",
    "!(A > B) ? B : C",
    "A < 0 ? 0 : A > 1 ? 1 : A",
    "(A != B) + (A == C)",
    "A <= B",
    "-(A < B || A > B)",
};

static const char prelude[] =
    "#include <math.h>\n"
    "#include <stdio.h>\n"
    "#include <string.h>\n"
    "typedef signed char s8; typedef short s16; typedef int s32; typedef long long s64;\n"
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
    "typedef unsigned long long u64; typedef __int128 s128; typedef unsigned __int128 u128;\n"
    "#define BOTH static __host__ __device__\n"
    "#ifdef __CUDA_ARCH__\n"
    "#define EITHER(device, host) device\n"
    "#else\n"
    "#define EITHER(device, host) host\n"
    "#endif\n"
    "BOTH int count_ones(u64 x) { return EITHER(__popcll, __builtin_popcountll)(x); }\n"
    "BOTH int leading_zeros(u64 x) { return EITHER(__clzll(x), x ? __builtin_clzll(x) : 64); }\n"
    "BOTH int first_one(u32 x) { return EITHER(__ffs, __builtin_ffs)(x); }\n"
    "template <class T> BOTH T swap_bytes(T x) {\n"
    "    T y = 0;\n"
    "    for (int i = 0; i < (int)sizeof x; i++) y = y << 8 | (x >> 8 * i & 255);\n"
    "    return y;\n"
    "}\n"
    "template <class T> BOTH T quotient(T x, T y) { return y && y != (T)-1 ? x / y : x; }\n"
    "template <class T> BOTH T modulus(T x, T y) { return y && y != (T)-1 ? x % y : x; }\n"
    "BOTH s128 quotient(s128 x, s128 y) { return quotient<s64>(x, y); }\n"
    "BOTH u128 quotient(u128 x, u128 y) { return quotient<u64>(x, y); }\n"
    "BOTH s128 modulus(s128 x, s128 y) { return modulus<s64>(x, y); }\n"
    "BOTH u128 modulus(u128 x, u128 y) { return modulus<u64>(x, y); }\n"
    "template <class T, class F> BOTH T whole(F x) {\n"
    "    F limit = (F)(1ULL << (8 * sizeof(T) - 1));\n"
    "    return ((T)-1 < 0 ? x >= -limit && x < limit : x > -1 && x < 2 * limit) ? (T)x : 7;\n"
    "}\n"
    "template <class T> BOTH u64 digest(T x) { return sizeof x > 8 ? x ^ (u128)x >> 64 : x; }\n"
    "BOTH u64 digest(double x) { u64 y = 1; if (x == x) memcpy(&y, &x, 8); return y; }\n"
    "BOTH u64 digest(float x) { return digest((double)x); }\n"
    "BOTH double real(u64 x) {\n"
    "    double y;\n"
    "    memcpy(&y, &x, 8);\n"
    "    return x % 3 == 0 && y == y ? y : x % 3 == 1 ? (s16)x / 4.0 : (s64)x / 1024.0;\n"
    "}\n";

static const char harness[] =
    "enum { ROWS = 128 };\n"
    "__global__ void compute_all(const u64 *in, u64 *out) {\n"
    "    int row = threadIdx.x;\n"
    "    out[blockIdx.x * ROWS + row] = compute(blockIdx.x, in + 3 * row);\n"
    "}\n"
    "int main() {\n"
    "    u64 *in, *out, state = SEED;\n"
    "    cudaMallocManaged(&in, 3 * ROWS * sizeof *in);\n"
    "    cudaMallocManaged(&out, COUNT * ROWS * sizeof *out);\n"
    "    for (int i = 0; i < 3 * ROWS; i++) {\n"
    "        state = state * 6364136223846793005ULL + 1442695040888963407ULL;\n"
    "        u64 any = state ^ state >> 29, edge = (1ULL << (8 << any % 4) - 1) - any / 4 % 2;\n"
    "        u64 choices[] = {any, any, any >> any % 64, any % 140, any % 3 - 1, edge, -edge,\n"
    "                         0x7ffULL << 52};\n"
    "        in[i] = choices[state >> 61];\n"
    "    }\n"
    "    compute_all<<<COUNT, ROWS>>>(in, out);\n"
    "    bool ok = cudaDeviceSynchronize() == cudaSuccess;\n"
    "    for (int f = 0; f < COUNT; f++)\n"
    "        for (int row = 0; row < ROWS; row++) {\n"
    "            u64 *x = in + 3 * row, host = compute(f, x), device = out[f * ROWS + row];\n"
    "            if (host == device) continue;\n"
    "            printf(\"f%d(%#llx, %#llx, %#llx): host %#llx, device %#llx\\n\", f, x[0], x[1],\n"
    "                   x[2], host, device);\n"
    "            ok = false;\n"
    "            break;\n"
    "        }\n"
    "    puts(ok ? \"ok\" : \"wrong\");\n"
    "}\n";

static uint64_t state;

static uint64_t random_word(void) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state ^ state >> 32;
}

static unsigned random_below(size_t limit) {
    return (unsigned)((random_word() >> 16) % limit);
}

// What a form's letters stand for. Values are numbered: first the inputs, then the steps.
typedef struct {
    const Type *type;
    unsigned operands[3], shifts[2];
    uint64_t constant;
} Step;

// clang has no conversions between floats and 128-bit integers, so those go through 64 bits.
static void print_operand(const Step *steps, const Type *type, unsigned value) {
    const Type *from = value < INPUTS ? NULL : steps[value].type;
    if (!from && type->bits > 64)
        printf("(%s)((u128)in[%u] << 64 | in[%u])", type->name, (value + 1) % INPUTS, value);
    else if (!from)
        printf("(%s)%s(in[%u])", type->name, type->as_unsigned ? "" : "real", value);
    else if (!from->as_unsigned && type->as_unsigned)
        printf("(%s)whole<%s>(v%u)", type->name, type->bits > 64 ? "s64" : type->name, value);
    else
        printf("(%s)%sv%u", type->name, from->bits > 64 && !type->as_unsigned ? "(s64)" : "",
               value);
}

static void print_letter(const Step *steps, const Step *step, char letter) {
    const Type *type = step->type;
    if (letter >= 'A' && letter <= 'C')
        print_operand(steps, type, step->operands[letter - 'A']);
    else if (letter == 'J' || letter == 'K')
        printf("%u", step->shifts[letter - 'J']);
    else if (letter == 'M')
        printf("(%s)%lldLL", type->name, (long long)step->constant);
    else if (letter == 'W')
        printf("%u", type->bits);
    else if (letter == 'T' || letter == 'U' || letter == 'P')
        printf("%s", letter == 'T'   ? type->name
                     : letter == 'U' ? type->as_unsigned
                                     : type->wrapping);
    else
        putchar(letter);
}

// A step uses the one before it, and often has its type, so that the compiler can combine them.
static Step random_step(const Step *steps, unsigned value) {
    bool keeps_type = value > INPUTS && random_below(2);
    Step step = {.type =
                     keeps_type ? steps[value - 1].type : &types[random_below(COUNT_OF(types))]};
    for (size_t i = 0; i < COUNT_OF(step.operands); i++)
        step.operands[i] = random_below(value);
    step.operands[random_below(4) == 0] = value - 1;
    for (size_t i = 0; i < COUNT_OF(step.shifts); i++)
        step.shifts[i] = 1 + random_below(step.type->bits - 1);
    step.constant = random_word() >> 1;
    step.constant >>= random_below(63);
    if (random_below(3) == 0)
        step.constant = ~0ULL >> 1 >> random_below(63);
    if (random_below(3) == 0)
        step.constant = ~step.constant | 1ULL << 62;
    return step;
}

static void print_function(unsigned number) {
    Step steps[INPUTS + MAX_STEPS];
    unsigned last = INPUTS + random_below(MAX_STEPS);
    printf("BOTH __attribute__((noinline)) u64 f%u(const u64 *in) {\n", number);
    for (unsigned value = INPUTS; value <= last; value++) {
        const Step *step = &steps[value];
        steps[value] = random_step(steps, value);
        const char *form = step->type->as_unsigned
                               ? integer_forms[random_below(COUNT_OF(integer_forms))]
                               : float_forms[random_below(COUNT_OF(float_forms))];
        printf("    %s v%u = ", step->type->name, value);
        for (; *form; form++)
            print_letter(steps, step, *form);
        puts(";");
    }
    printf("    return digest(v%u);\n}\n", last);
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: expressions SEED COUNT\n", stderr);
        return 2;
    }
    state = strtoull(arguments[1], NULL, 10);
    unsigned functions = (unsigned)strtoul(arguments[2], NULL, 10);
    printf("%senum { SEED = %s, COUNT = %u };\n", prelude, arguments[1], functions);
    for (unsigned i = 0; i < functions; i++)
        print_function(i);
    puts("BOTH u64 compute(int function, const u64 *in) {\n    switch (function) {");
    for (unsigned i = 0; i < functions; i++)
        printf("    case %u: return f%u(in);\n", i, i);
    printf("    }\n    return 0;\n}\n%s", harness);
    return 0;
}
