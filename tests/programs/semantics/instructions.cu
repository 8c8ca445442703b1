// Every form of arithmetic instruction that has an exact result. -DNEWER adds those of sm_90.
#include "operands.h"

// The device runs each form's PTX, in which %0 is the result; the host prints the results.
#ifdef __CUDA_ARCH__
#define OPERAND(kind, place) HELD_##kind((TYPE_##kind)(*operands)[kind][place][threadIdx.x + first])
#define FORM(name, D, A, B, C, ptx)                                                                \
    {                                                                                              \
        TYPE_##D result;                                                                           \
        asm volatile("{ .reg .pred p, q; .reg .b32 t, u; " ptx " }"                                \
                     : "=" HELD_##D(result)                                                        \
                     : OPERAND(A, 0), OPERAND(B, 1), OPERAND(C, 2));                               \
        results[threadIdx.x + first] = result;                                                     \
        results += CASES;                                                                          \
    }
#else
#define FORM(name, D, A, B, C, ptx) print_exact(name, results, CASES), results += CASES;
#endif

#define ONE(op, D, A) FORM(op, D, A, A, A, op " %0, %1;")
#define TWO(op, D, A, B) FORM(op, D, A, B, B, op " %0, %1, %2;")
#define THREE(op, D, A, B, C) FORM(op, D, A, B, C, op " %0, %1, %2, %3;")
#define UNARY(op, K) ONE(op, K, K)
#define BINARY(op, K) TWO(op, K, K, K)
#define TERNARY(op, K) THREE(op, K, K, K, K)
#define SETP(op, K) FORM(op, I32, K, K, K, op " p, %1, %2; selp.b32 %0, 1, 0, p;")
#define TESTP(op, K) FORM(op, I32, K, K, K, op " p, %1; selp.b32 %0, 1, 0, p;")
#define BOTH_PREDICATES "selp.b32 t, 1, 0, p; selp.b32 u, 2, 0, q; or.b32 %0, t, u;"

#define SIGNED(EACH, op) EACH(op ".s16", I16) EACH(op ".s32", I32) EACH(op ".s64", I64)
#define UNSIGNED(EACH, op) EACH(op ".u16", I16) EACH(op ".u32", I32) EACH(op ".u64", I64)
#define INTEGERS(EACH, op) SIGNED(EACH, op) UNSIGNED(EACH, op)
#define UNTYPED(EACH, op) EACH(op ".b16", I16) EACH(op ".b32", I32) EACH(op ".b64", I64)
#define FLOATS(EACH, op) EACH(op ".f32", F32) EACH(op ".ftz.f32", F32) EACH(op ".f64", F64)
#define HALVES(EACH, op)                                                                           \
    EACH(op ".f16", H16) EACH(op ".ftz.f16", H16) EACH(op ".f16x2", H32) EACH(op ".ftz.f16x2", H32)
#define BFLOATS(EACH, op) EACH(op ".bf16", B16) EACH(op ".bf16x2", B32)
#define ROUNDED(EACH, op)                                                                          \
    FLOATS(EACH, op ".rn") FLOATS(EACH, op ".rz") FLOATS(EACH, op ".rm") FLOATS(EACH, op ".rp")
#define ARITHMETIC(EACH, op)                                                                       \
    ROUNDED(EACH, op) HALVES(EACH, op ".rn") EACH(op ".rn.sat.f32", F32)                           \
    EACH(op ".rz.ftz.sat.f32", F32) EACH(op ".rn.sat.f16", H16) EACH(op ".rn.sat.f16x2", H32)
#define SHIFT(op, K) TWO(op, K, K, N32)
#define COMPARE(test) FLOATS(SETP, "setp." test) SETP("setp." test ".f16", H16)
#define ORDER(test) INTEGERS(SETP, "setp." test) COMPARE(test)
#define CARRY(op, K, type, operands)                                                               \
    FORM(op type, K, K, K, K,                                                                      \
         "{ .reg " type " x, y; add.cc" type " x, %3, %1; " op type " x, " operands "; addc" type  \
         " y, 0, 0; xor.b" CARRY_BITS_##K " %0, x, y; }")
#define CARRY_BITS_I32 "32"
#define CARRY_BITS_I64 "64"
#define BORROW(type, K)                                                                            \
    FORM("sub.cc" type, K, K, K, K,                                                                \
         "{ .reg " type " x, y, z; sub.cc" type " x, %1, %2; subc.cc" type " y, %3, %2; subc" type \
         " z, x, y; mov" type " %0, z; }")

// Conversions. A byte is held in a wider register.
#define FROM_INTEGERS(op, to, D)                                                                   \
    ONE(op to ".u8", D, I16) ONE(op to ".s8", D, I32) ONE(op to ".u16", D, I16)                    \
    ONE(op to ".s16", D, I16) ONE(op to ".u32", D, I32) ONE(op to ".s32", D, I32)                  \
    ONE(op to ".u64", D, I64) ONE(op to ".s64", D, I64)
#define TO_INTEGERS(op, from, A)                                                                   \
    ONE(op ".u8" from, I32, A) ONE(op ".s8" from, I32, A) ONE(op ".u16" from, I16, A)              \
    ONE(op ".s16" from, I16, A) ONE(op ".u32" from, I32, A) ONE(op ".s32" from, I32, A)            \
    ONE(op ".u64" from, I64, A) ONE(op ".s64" from, I64, A)
#define CONVERSIONS(round)                                                                         \
    FROM_INTEGERS("cvt." round, ".f16", H16) FROM_INTEGERS("cvt." round, ".f32", F32)              \
    FROM_INTEGERS("cvt." round, ".f64", F64) TO_INTEGERS("cvt." round "i", ".f16", H16)            \
    TO_INTEGERS("cvt." round "i", ".f32", F32) TO_INTEGERS("cvt." round "i", ".f64", F64)          \
    ONE("cvt." round "i.ftz.s32.f32", I32, F32) UNARY("cvt." round "i.f16.f16", H16)               \
    UNARY("cvt." round "i.f32.f32", F32) UNARY("cvt." round "i.ftz.f32.f32", F32)                  \
    UNARY("cvt." round "i.f64.f64", F64) ONE("cvt." round ".f16.f32", H16, F32)                    \
    ONE("cvt." round ".f16.f64", H16, F64) ONE("cvt." round ".f32.f64", F32, F64)                  \
    ONE("cvt." round ".ftz.f32.f64", F32, F64) ONE("cvt." round ".ftz.f16.f32", H16, F32)

#define FORMS(group)                                                                               \
    __host__ __device__ void group(const Operands *operands, int first, Bits *results)

FORMS(integer_forms) {
    INTEGERS(BINARY, "add") INTEGERS(BINARY, "sub") BINARY("add.sat.s32", I32)
    BINARY("sub.sat.s32", I32) INTEGERS(BINARY, "mul.lo") INTEGERS(BINARY, "mul.hi")
    TWO("mul.wide.s16", I32, I16, I16) TWO("mul.wide.u16", I32, I16, I16)
    TWO("mul.wide.s32", I64, I32, I32) TWO("mul.wide.u32", I64, I32, I32)
    INTEGERS(TERNARY, "mad.lo") INTEGERS(TERNARY, "mad.hi") TERNARY("mad.hi.sat.s32", I32)
    THREE("mad.wide.s16", I32, I16, I16, I32) THREE("mad.wide.u16", I32, I16, I16, I32)
    THREE("mad.wide.s32", I64, I32, I32, I64) THREE("mad.wide.u32", I64, I32, I32, I64)
    BINARY("mul24.lo.s32", I32) BINARY("mul24.hi.s32", I32) BINARY("mul24.lo.u32", I32)
    BINARY("mul24.hi.u32", I32) TERNARY("mad24.lo.s32", I32) TERNARY("mad24.hi.s32", I32)
    TERNARY("mad24.lo.u32", I32) TERNARY("mad24.hi.u32", I32) TERNARY("mad24.hi.sat.s32", I32)
    INTEGERS(TERNARY, "sad") INTEGERS(BINARY, "div") INTEGERS(BINARY, "rem")
    INTEGERS(BINARY, "min") INTEGERS(BINARY, "max") SIGNED(UNARY, "abs") SIGNED(UNARY, "neg")
    TERNARY("dp4a.u32.u32", I32) TERNARY("dp4a.s32.u32", I32) TERNARY("dp4a.u32.s32", I32)
    TERNARY("dp4a.s32.s32", I32) TERNARY("dp2a.lo.u32.u32", I32) TERNARY("dp2a.hi.s32.u32", I32)
    TERNARY("dp2a.lo.u32.s32", I32) TERNARY("dp2a.hi.s32.s32", I32)
    CARRY("addc.cc", I32, ".u32", "%1, %2") CARRY("addc.cc", I32, ".s32", "%1, %2")
    CARRY("addc.cc", I64, ".u64", "%1, %2") CARRY("mad.lo.cc", I32, ".u32", "%1, %2, %3")
    CARRY("mad.hi.cc", I32, ".s32", "%1, %2, %3") CARRY("madc.lo.cc", I32, ".u32", "%1, %2, %3")
    CARRY("madc.hi.cc", I32, ".u32", "%1, %2, %3") CARRY("madc.hi.cc", I64, ".u64", "%1, %2, %3")
    CARRY("subc.cc", I32, ".u32", "%1, %2") BORROW(".u32", I32) BORROW(".s64", I64)
}

FORMS(bit_forms) {
    UNTYPED(BINARY, "and") UNTYPED(BINARY, "or") UNTYPED(BINARY, "xor") UNTYPED(UNARY, "not")
    UNTYPED(UNARY, "cnot") UNTYPED(SHIFT, "shl") UNTYPED(SHIFT, "shr") INTEGERS(SHIFT, "shr")
    FORM("lop3 0x96", I32, I32, I32, I32, "lop3.b32 %0, %1, %2, %3, 0x96;")
    FORM("lop3 0x1b", I32, I32, I32, I32, "lop3.b32 %0, %1, %2, %3, 0x1b;")
    THREE("shf.l.wrap.b32", I32, I32, I32, N32) THREE("shf.l.clamp.b32", I32, I32, I32, N32)
    THREE("shf.r.wrap.b32", I32, I32, I32, N32) THREE("shf.r.clamp.b32", I32, I32, I32, N32)
    TERNARY("prmt.b32", I32) TERNARY("prmt.b32.f4e", I32) TERNARY("prmt.b32.b4e", I32)
    TERNARY("prmt.b32.rc8", I32) TERNARY("prmt.b32.ecl", I32) TERNARY("prmt.b32.ecr", I32)
    TERNARY("prmt.b32.rc16", I32) UNARY("popc.b32", I32) ONE("popc.b64", I32, I64)
    UNARY("clz.b32", I32) ONE("clz.b64", I32, I64) UNARY("brev.b32", I32) UNARY("brev.b64", I64)
    UNARY("bfind.u32", I32) UNARY("bfind.s32", I32) ONE("bfind.u64", I32, I64)
    ONE("bfind.s64", I32, I64) UNARY("bfind.shiftamt.s32", I32) ONE("bfind.shiftamt.u64", I32, I64)
    FORM("fns.b32", I32, I32, N32, N32,
         "and.b32 t, %2, 31; and.b32 u, %3, 15; sub.s32 u, u, 7; fns.b32 %0, %1, t, u;")
    THREE("bfe.u32", I32, I32, N32, N32) THREE("bfe.s32", I32, I32, N32, N32)
    THREE("bfe.u64", I64, I64, N32, N32) THREE("bfe.s64", I64, I64, N32, N32)
    FORM("bfi.b32", I32, I32, N32, N32, "mul.lo.u32 t, %1, 77777; bfi.b32 %0, %1, t, %2, %3;")
    FORM("bfi.b64", I64, I64, N32, N32,
         "{ .reg .b64 x; mul.lo.u64 x, %1, 77777; bfi.b64 %0, %1, x, %2, %3; }")
    BINARY("bmsk.clamp.b32", N32) BINARY("bmsk.wrap.b32", N32) SHIFT("szext.clamp.s32", I32)
    SHIFT("szext.wrap.s32", I32) SHIFT("szext.clamp.u32", I32) SHIFT("szext.wrap.u32", I32)
    FORM("pack 16", I32, I16, I16, I16, "mov.b32 %0, {%1, %2};")
    FORM("pack 32", I64, I32, I32, I32, "mov.b64 %0, {%1, %2};")
    FORM("unpack", I64, I64, I64, I64,
         "{ .reg .b16 w, x, y, z; mov.b64 {w, x, y, z}, %1; mov.b64 %0, {z, x, w, y}; }")
}

FORMS(float_forms) {
    ARITHMETIC(BINARY, "add") ARITHMETIC(BINARY, "sub") ARITHMETIC(BINARY, "mul")
    ARITHMETIC(TERNARY, "fma") FLOATS(TERNARY, "mad.rn") ROUNDED(BINARY, "div")
    ROUNDED(UNARY, "rcp") ROUNDED(UNARY, "sqrt") FLOATS(BINARY, "min") FLOATS(BINARY, "max")
    FLOATS(UNARY, "abs") FLOATS(UNARY, "neg") HALVES(UNARY, "abs") HALVES(UNARY, "neg")
    BINARY("copysign.f32", F32) BINARY("copysign.f64", F64)
}

FORMS(comparison_forms) {
    ORDER("eq") ORDER("ne") ORDER("lt") ORDER("le") ORDER("gt") ORDER("ge")
    UNSIGNED(SETP, "setp.lo") UNSIGNED(SETP, "setp.ls") UNSIGNED(SETP, "setp.hi")
    UNSIGNED(SETP, "setp.hs") UNTYPED(SETP, "setp.eq") COMPARE("equ") COMPARE("neu") COMPARE("ltu")
    COMPARE("leu") COMPARE("gtu") COMPARE("geu") COMPARE("num") COMPARE("nan")
    FORM("setp.and", I32, I32, I32, I32,
         "setp.gt.s32 p, %3, 7; setp.lt.and.s32 p|q, %1, %2, p; " BOTH_PREDICATES)
    FORM("setp.or", I32, F32, F32, I32,
         "setp.gt.s32 p, %3, 7; setp.ge.or.f32 p|q, %1, %2, !p; " BOTH_PREDICATES)
    FORM("setp.xor", I32, I64, I64, I32,
         "setp.gt.s32 p, %3, 7; setp.le.xor.u64 p|q, %1, %2, p; " BOTH_PREDICATES)
    FORM("setp.f16x2", I32, H32, H32, H32, "setp.ltu.f16x2 p|q, %1, %2; " BOTH_PREDICATES)
    FORM("predicate logic", I32, I32, I32, I32,
         "setp.gt.s32 p, %1, 7; setp.gt.s32 q, %2, 7; xor.pred p, p, q; not.pred q, q; "
         "or.pred q, q, p; " BOTH_PREDICATES)
    TWO("set.lt.u32.s32", I32, I32, I32) TWO("set.ge.s32.f64", I32, F64, F64)
    TWO("set.ne.f32.u16", F32, I16, I16) TWO("set.gtu.ftz.f32.f32", F32, F32, F32)
    TWO("set.le.f16.f16", H16, H16, H16) TWO("set.eq.f16.f32", H16, F32, F32)
    TWO("set.gt.u32.f16", I32, H16, H16) TWO("set.lt.f16x2.f16x2", H32, H32, H32)
    TWO("set.geu.u32.f16x2", I32, H32, H32)
    FORM("set.and", I32, I32, I32, I32, "setp.gt.s32 p, %3, 7; set.lt.and.u32.s32 %0, %1, %2, !p;")
    THREE("slct.b32.s32", I32, I32, I32, I32) THREE("slct.b64.f32", I64, I64, I64, F32)
    THREE("slct.ftz.b16.f32", I16, I16, I16, F32)
    FORM("selp.f64", F64, F64, F64, I32, "setp.gt.s32 p, %3, 7; selp.f64 %0, %1, %2, p;")
#define CLASS(name) TESTP("testp." name ".f32", F32) TESTP("testp." name ".f64", F64)
    CLASS("finite") CLASS("infinite") CLASS("number") CLASS("notanumber") CLASS("normal")
    CLASS("subnormal")
}

FORMS(conversion_forms) {
    CONVERSIONS("rn") CONVERSIONS("rz") CONVERSIONS("rm") CONVERSIONS("rp")
    FROM_INTEGERS("cvt", ".u8", I32) FROM_INTEGERS("cvt", ".s8", I32)
    FROM_INTEGERS("cvt", ".u16", I32) FROM_INTEGERS("cvt", ".s16", I16)
    FROM_INTEGERS("cvt", ".u32", I32) FROM_INTEGERS("cvt", ".s32", I32)
    FROM_INTEGERS("cvt", ".u64", I64) FROM_INTEGERS("cvt", ".s64", I64)
    ONE("cvt.sat.u8.s32", I32, I32) ONE("cvt.sat.s8.u32", I32, I32) ONE("cvt.sat.s16.s32", I16, I32)
    ONE("cvt.sat.u16.s64", I16, I64) ONE("cvt.sat.u32.s32", I32, I32) ONE("cvt.sat.s32.u32", I32, I32)
    ONE("cvt.sat.s32.s64", I32, I64) ONE("cvt.sat.u64.s16", I64, I16) ONE("cvt.sat.s64.u64", I64, I64)
    ONE("cvt.f32.f16", F32, H16) ONE("cvt.f64.f16", F64, H16) ONE("cvt.f64.f32", F64, F32)
    ONE("cvt.ftz.f64.f32", F64, F32) UNARY("cvt.ftz.f32.f32", F32) UNARY("cvt.sat.f32.f32", F32)
    UNARY("cvt.sat.f64.f64", F64) ONE("cvt.rn.sat.f32.f64", F32, F64)
    ONE("cvt.rn.sat.f16.f32", H16, F32) ONE("cvt.rn.sat.f32.s32", F32, I32)
}

FORMS(newer_forms) {
#ifdef NEWER
    BFLOATS(BINARY, "add.rn") BFLOATS(BINARY, "sub.rn") BFLOATS(BINARY, "mul.rn")
    BFLOATS(TERNARY, "fma.rn") BFLOATS(BINARY, "min") BFLOATS(BINARY, "max") BFLOATS(UNARY, "neg")
    BFLOATS(UNARY, "abs") HALVES(BINARY, "min") HALVES(BINARY, "max") SETP("setp.lt.bf16", B16)
    ONE("cvt.rn.bf16.f32", B16, F32) ONE("cvt.rz.bf16.f32", B16, F32) ONE("cvt.f32.bf16", F32, B16)
    ONE("cvt.rn.bf16.f64", B16, F64) ONE("cvt.rn.bf16.s32", B16, I32)
    ONE("cvt.rzi.s32.bf16", I32, B16) TWO("cvt.rn.f16x2.f32", H32, F32, F32)
    TWO("cvt.rz.bf16x2.f32", B32, F32, F32)
#endif
}

typedef void (*Group)(const Operands *, int, Bits *);

template <Group group> __global__ void evaluate(const Operands *operands, Bits *results) {
    group(operands, blockIdx.x * blockDim.x, results);
}

template <Group group> void check(const Operands *operands, Bits *results) {
    evaluate<group><<<CASES / 64, 64>>>(operands, results);
    finish_kernels();
    group(operands, 0, results);
}

int main(int argc, char **) {
    verbose = argc > 1;
    const Operands *operands = make_operands();
    Bits *results = zeroed_managed<Bits>(400 * CASES);
    check<integer_forms>(operands, results);
    check<bit_forms>(operands, results);
    check<float_forms>(operands, results);
    check<comparison_forms>(operands, results);
    check<conversion_forms>(operands, results);
    check<newer_forms>(operands, results);
}
