// char1 to double4, with CUDA's alignments, and the make_ function of each.
#ifndef WARPREEL_VECTOR_TYPES_H
#define WARPREEL_VECTOR_TYPES_H

#include "host_defines.h"
#include "warpreel_cuda_types.h"

#define WARPREEL_MAKE3(name, Element)                                                              \
    WARPREEL_ANYWHERE name make_##name(Element x, Element y, Element z) {                          \
        name vector = {x, y, z};                                                                   \
        return vector;                                                                             \
    }

#define WARPREEL_VECTOR3(name, Element)                                                            \
    typedef struct name {                                                                          \
        Element x, y, z;                                                                           \
    } name;                                                                                        \
    WARPREEL_MAKE3(name, Element)

#define WARPREEL_VECTOR4(name, Element, alignment)                                                 \
    typedef struct __align__(alignment) name {                                                     \
        Element x, y, z, w;                                                                        \
    }                                                                                              \
    name;                                                                                          \
    WARPREEL_ANYWHERE name make_##name(Element x, Element y, Element z, Element w) {               \
        name vector = {x, y, z, w};                                                                \
        return vector;                                                                             \
    }

// Lengths 1, 2 and 4.
#define WARPREEL_VECTORS(name, Element)                                                            \
    typedef struct name##1 {                                                                       \
        Element x;                                                                                 \
    }                                                                                              \
    name##1;                                                                                       \
    typedef struct __align__(2 * sizeof(Element)) name##2 {                                        \
        Element x, y;                                                                              \
    }                                                                                              \
    name##2;                                                                                       \
    WARPREEL_ANYWHERE name##1 make_##name##1(Element x) {                                          \
        name##1 vector = {x};                                                                      \
        return vector;                                                                             \
    }                                                                                              \
    WARPREEL_ANYWHERE name##2 make_##name##2(Element x, Element y) {                               \
        name##2 vector = {x, y};                                                                   \
        return vector;                                                                             \
    }                                                                                              \
    WARPREEL_VECTOR4(name##4, Element, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16)

#define WARPREEL_FAMILY(name, Element)                                                             \
    WARPREEL_VECTORS(name, Element) WARPREEL_VECTOR3(name##3, Element)
#define WARPREEL_WIDE_FAMILY(name, Element)                                                        \
    WARPREEL_FAMILY(name, Element)                                                                 \
    WARPREEL_VECTOR4(name##4_16a, Element, 16) WARPREEL_VECTOR4(name##4_32a, Element, 32)

WARPREEL_FAMILY(char, signed char)
WARPREEL_FAMILY(uchar, unsigned char)
WARPREEL_FAMILY(short, short)
WARPREEL_FAMILY(ushort, unsigned short)
WARPREEL_FAMILY(int, int)
WARPREEL_FAMILY(float, float)
WARPREEL_WIDE_FAMILY(long, long)
WARPREEL_WIDE_FAMILY(ulong, unsigned long)
WARPREEL_WIDE_FAMILY(longlong, long long)
WARPREEL_WIDE_FAMILY(ulonglong, unsigned long long)
WARPREEL_WIDE_FAMILY(double, double)
// uint3 itself comes with dim3.
WARPREEL_VECTORS(uint, unsigned int)
WARPREEL_MAKE3(uint3, unsigned int)

#endif
