// What each atomic operation leaves in global and in shared memory, and what it gives back.
#include "operands.h"

#ifdef __CUDA_ARCH__
#define OPERAND(kind, place) (TYPE_##kind)(*operands)[kind][place][index]
#define IN(space, cell, op, K, more)                                                               \
    {                                                                                              \
        TYPE_##K found, *place = (TYPE_##K *)(cell);                                               \
        *place = OPERAND(K, 0);                                                                    \
        asm volatile("{ .reg .u64 a; cvta.to" space ".u64 a, %1; atom" space op " %0, [a], %2" more\
                     "; }"                                                                         \
                     : "=" HELD_##K(found)                                                         \
                     : "l"(place), HELD_##K(OPERAND(K, 1)), HELD_##K(OPERAND(K, 2))                \
                     : "memory");                                                                  \
        TYPE_##K left = *place;                                                                    \
        results[index] = found == OPERAND(K, 0) ? left : 0xbad;                                    \
        results += CASES;                                                                          \
    }
#else
#define IN(space, cell, op, K, more) print_exact("atom" space op, results, CASES), results += CASES;
#endif
#define ATOM(op, K, more) IN(".global", results + index, op, K, more) IN(".shared", shared, op, K, more)
#define UPDATE(op, K) ATOM(op, K, "")
#define UNTYPED(op) UPDATE(op ".b32", I32) UPDATE(op ".b64", I64)
#define ORDERED(op)                                                                                \
    UPDATE(op ".u32", I32) UPDATE(op ".s32", I32) UPDATE(op ".u64", I64) UPDATE(op ".s64", I64)

__host__ __device__ void forms(const Operands *operands, int index, Bits *shared, Bits *results) {
    UPDATE(".add.u32", I32) UPDATE(".add.s32", I32) UPDATE(".add.u64", I64) UPDATE(".add.f32", F32)
    UPDATE(".add.f64", F64) UPDATE(".add.noftz.f16", H16) UPDATE(".add.noftz.f16x2", H32)
    UPDATE(".inc.u32", I32) UPDATE(".dec.u32", I32) ORDERED(".min") ORDERED(".max")
    UNTYPED(".and") UNTYPED(".or") UNTYPED(".xor") UNTYPED(".exch")
    ATOM(".cas.b16", I16, ", %3") ATOM(".cas.b32", I32, ", %3") ATOM(".cas.b64", I64, ", %3")
}

__global__ void evaluate(const Operands *operands, Bits *results) {
    __shared__ Bits cells[64];
    forms(operands, blockIdx.x * blockDim.x + threadIdx.x, cells + threadIdx.x, results);
}

int main(int argc, char **) {
    verbose = argc > 1;
    const Operands *operands = make_operands();
    Bits *results = zeroed_managed<Bits>(64 * CASES);
    evaluate<<<CASES / 64, 64>>>(operands, results);
    finish_kernels();
    forms(operands, 0, NULL, results);
}
