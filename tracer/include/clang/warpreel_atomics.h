// Atomic functions, at device, block and system scope. They are written in PTX because clang's
// own may become plain loads and stores, or gain fences, from one release to the next.
#ifndef WARPREEL_ATOMICS_H
#define WARPREEL_ATOMICS_H

#define WARPREEL_ATOMIC_IN_SCOPE(name, Type, letter, instruction, operand)                         \
    WARPREEL_DEVICE Type name(Type *address, Type value) {                                         \
        Type old;                                                                                  \
        asm volatile(instruction " %0, [%1], %2;"                                                  \
                     : "=" letter(old)                                                             \
                     : "l"(address), letter(operand)                                               \
                     : "memory");                                                                  \
        return old;                                                                                \
    }

#define WARPREEL_SWAP_IN_SCOPE(name, Type, letter, instruction, operand)                           \
    WARPREEL_DEVICE Type name(Type *address, Type expected, Type value) {                          \
        Type old;                                                                                  \
        asm volatile(instruction " %0, [%1], %2, %3;"                                              \
                     : "=" letter(old)                                                             \
                     : "l"(address), letter(expected), letter(operand)                             \
                     : "memory");                                                                  \
        return old;                                                                                \
    }

#define WARPREEL_SCOPES(FORM, name, Type, letter, operation, operand)                              \
    FORM(name, Type, letter, "atom." operation, operand)                                           \
    FORM(name##_block, Type, letter, "atom.cta." operation, operand)                               \
    FORM(name##_system, Type, letter, "atom.sys." operation, operand)

#define WARPREEL_ATOMIC(name, Type, letter, operation)                                             \
    WARPREEL_SCOPES(WARPREEL_ATOMIC_IN_SCOPE, name, Type, letter, operation, value)

#define WARPREEL_INTEGER_ATOMICS(Type, letter, bits, sign)                                         \
    WARPREEL_ATOMIC(atomicMin, Type, letter, "min." sign bits)                                     \
    WARPREEL_ATOMIC(atomicMax, Type, letter, "max." sign bits)                                     \
    WARPREEL_ATOMIC(atomicAnd, Type, letter, "and.b" bits)                                         \
    WARPREEL_ATOMIC(atomicOr, Type, letter, "or.b" bits)                                           \
    WARPREEL_ATOMIC(atomicXor, Type, letter, "xor.b" bits)

WARPREEL_INTEGER_ATOMICS(int, "r", "32", "s")
WARPREEL_INTEGER_ATOMICS(unsigned, "r", "32", "u")
WARPREEL_INTEGER_ATOMICS(long long, "l", "64", "s")
WARPREEL_INTEGER_ATOMICS(unsigned long long, "l", "64", "u")

WARPREEL_ATOMIC(atomicAdd, int, "r", "add.s32")
WARPREEL_ATOMIC(atomicAdd, unsigned, "r", "add.u32")
WARPREEL_ATOMIC(atomicAdd, unsigned long long, "l", "add.u64")
WARPREEL_ATOMIC(atomicAdd, float, "f", "add.f32")
WARPREEL_ATOMIC(atomicExch, int, "r", "exch.b32")
WARPREEL_ATOMIC(atomicExch, unsigned, "r", "exch.b32")
WARPREEL_ATOMIC(atomicExch, unsigned long long, "l", "exch.b64")
WARPREEL_ATOMIC(atomicExch, float, "f", "exch.b32")
WARPREEL_ATOMIC(atomicInc, unsigned, "r", "inc.u32")
WARPREEL_ATOMIC(atomicDec, unsigned, "r", "dec.u32")
WARPREEL_ATOMIC(atomicAdd, double, "d", "add.f64")

WARPREEL_SCOPES(WARPREEL_ATOMIC_IN_SCOPE, atomicSub, int, "r", "add.s32", 0U - value)
WARPREEL_SCOPES(WARPREEL_ATOMIC_IN_SCOPE, atomicSub, unsigned, "r", "add.u32", 0U - value)
WARPREEL_SCOPES(WARPREEL_SWAP_IN_SCOPE, atomicCAS, unsigned short, "h", "cas.b16", value)
WARPREEL_SCOPES(WARPREEL_SWAP_IN_SCOPE, atomicCAS, int, "r", "cas.b32", value)
WARPREEL_SCOPES(WARPREEL_SWAP_IN_SCOPE, atomicCAS, unsigned, "r", "cas.b32", value)
WARPREEL_SCOPES(WARPREEL_SWAP_IN_SCOPE, atomicCAS, unsigned long long, "l", "cas.b64", value)

#endif
