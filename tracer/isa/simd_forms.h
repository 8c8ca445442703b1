// The forms of instruction that have a SIMD function. simd.c includes this once for each use.
//
// FORM(name, kinds, expression, pattern...). The kinds are those of the result and of the sources
// x, y and z. The pattern is the opcode, the set of types, and any other field of Form that is set.

// clang-format off
FORM(mov_32, (U32, U32, NO, NO), x, OP_MOV, NUMBERS)
FORM(mov_64, (U64, U64, NO, NO), x, OP_MOV, NUMBERS)
FORM(pack_64, (U64, U32, U32, NO), (uint64_t)y << 32 | x, OP_PACK, ONLY(B64))
FORM(selp_32, (U32, U32, U32, BIT), z ? x : y, OP_SELP, NUMBERS)
FORM(selp_64, (U64, U64, U64, BIT), z ? x : y, OP_SELP, NUMBERS)

FORM(cvta_global, (U64, U64, NO, NO), x, OP_CVTA, ONLY(U64), .space = PTX_GLOBAL)
FORM(cvta_const, (U64, U64, NO, NO), x, OP_CVTA, ONLY(U64), .space = PTX_CONST)
FORM(cvta_shared, (U64, U64, NO, NO), x + SHARED_WINDOW, OP_CVTA, ONLY(U64), .space = PTX_SHARED)
FORM(cvta_local, (U64, U64, NO, NO), x + LOCAL_WINDOW, OP_CVTA, ONLY(U64), .space = PTX_LOCAL)
FORM(cvta_to_global, (U64, U64, NO, NO), x, OP_CVTA, ONLY(U64), .space = PTX_GLOBAL,
     .flags = FLAG_TO)
FORM(cvta_to_shared, (U64, U64, NO, NO), x - SHARED_WINDOW, OP_CVTA, ONLY(U64),
     .space = PTX_SHARED, .flags = FLAG_TO)
FORM(cvta_to_local, (U64, U64, NO, NO), x - LOCAL_WINDOW, OP_CVTA, ONLY(U64), .space = PTX_LOCAL,
     .flags = FLAG_TO)

FORM(cvt_64_u32, (U64, U32, NO, NO), x, OP_CVT, INTEGERS_64, .second_types = ONLY(U32))
FORM(cvt_64_s32, (S64, S32, NO, NO), x, OP_CVT, INTEGERS_64, .second_types = ONLY(S32))
FORM(cvt_64_wide_s32, (S64, S64, NO, NO), (int32_t)x, OP_CVT, INTEGERS_64,
     .second_types = ONLY(S32))
FORM(cvt_64_u16, (U64, U32, NO, NO), (uint16_t)x, OP_CVT, INTEGERS_64, .second_types = ONLY(U16))
FORM(cvt_32_64, (U32, U64, NO, NO), x, OP_CVT, INTEGERS_32, .second_types = INTEGERS_64)
FORM(cvt_32_32, (U32, U32, NO, NO), x, OP_CVT, INTEGERS_32, .second_types = INTEGERS_32)
FORM(cvt_32_u16, (U32, U32, NO, NO), (uint16_t)x, OP_CVT, INTEGERS_32, .second_types = ONLY(U16))
FORM(cvt_32_s16, (S32, U32, NO, NO), (int16_t)x, OP_CVT, INTEGERS_32, .second_types = ONLY(S16))
FORM(cvt_32_u8, (U32, U32, NO, NO), (uint8_t)x, OP_CVT, INTEGERS_32, .second_types = ONLY(U8))
FORM(cvt_32_s8, (U32, U32, NO, NO), ((x & 255) ^ 128) - 128, OP_CVT, INTEGERS_32,
     .second_types = ONLY(S8))
FORM(cvt_u16_32, (U32, U32, NO, NO), (uint16_t)x, OP_CVT, ONLY(U16), .second_types = INTEGERS_32)
FORM(cvt_f32_s32, (F32, S32, NO, NO), x, OP_CVT, ONLY(F32), .second_types = ONLY(S32))
FORM(cvt_f32_u32, (F32, U32, NO, NO), x, OP_CVT, ONLY(F32), .second_types = ONLY(U32))
FORM(cvt_f32_u16, (F32, U32, NO, NO), (uint16_t)x, OP_CVT, ONLY(F32), .second_types = ONLY(U16))
FORM(cvt_f64_s32, (F64, S32, NO, NO), x, OP_CVT, ONLY(F64), .second_types = ONLY(S32))
FORM(cvt_f64_u32, (F64, U32, NO, NO), x, OP_CVT, ONLY(F64), .second_types = ONLY(U32))
FORM(cvt_f64_f32, (F64, F32, NO, NO), x, OP_CVT, ONLY(F64), .second_types = ONLY(F32))
FORM(cvt_f32_f64, (U32, F64, NO, NO), single_to_bits((float)x), OP_CVT, ONLY(F32),
     .second_types = ONLY(F64))
FORM(cvt_s32_f32, (S32, F32, NO, NO), truncated(x), OP_CVT, ONLY(S32), .second_types = ONLY(F32),
     .rounding = ROUND_ZERO, .flags = FLAG_TO_INTEGER)
FORM(cvt_floor, (F32, F32, NO, NO), floorf(x), OP_CVT, ONLY(F32), .second_types = ONLY(F32),
     .rounding = ROUND_DOWN, .flags = FLAG_TO_INTEGER)
FORM(cvt_rint, (F32, F32, NO, NO), rintf(x), OP_CVT, ONLY(F32), .second_types = ONLY(F32),
     .flags = FLAG_TO_INTEGER)
FORM(cvt_saturate, (F32, F32, NO, NO), x > 1 ? 1 : x > 0 ? x : 0, OP_CVT, ONLY(F32),
     .second_types = ONLY(F32), .flags = FLAG_SAT)

FORM(add_32, (U32, U32, U32, NO), x + y, OP_ADD, INTEGERS)
FORM(add_64, (U64, U64, U64, NO), x + y, OP_ADD, INTEGERS)
FORM(sub_32, (U32, U32, U32, NO), x - y, OP_SUB, INTEGERS)
FORM(sub_64, (U64, U64, U64, NO), x - y, OP_SUB, INTEGERS)
FORM(neg_32, (U32, U32, NO, NO), 0 - x, OP_NEG, INTEGERS)
FORM(neg_64, (U64, U64, NO, NO), 0 - x, OP_NEG, INTEGERS)
FORM(abs_32, (U32, U32, NO, NO), x >> 31 ? 0 - x : x, OP_ABS, ONLY(S32))
FORM(mul_32, (U32, U32, U32, NO), x * y, OP_MUL, INTEGERS, .mode = MODE_LO)
FORM(mul_64, (U64, U64, U64, NO), x * y, OP_MUL, INTEGERS, .mode = MODE_LO)
FORM(mul_hi_u32, (U32, U32, U32, NO), (uint64_t)x * y >> 32, OP_MUL, ONLY(U32), .mode = MODE_HI)
FORM(mul_hi_s32, (S32, S32, S32, NO), (int64_t)x * y >> 32, OP_MUL, ONLY(S32), .mode = MODE_HI)
FORM(mul_wide_u16, (U32, U32, U32, NO), (x & 0xffff) * (y & 0xffff), OP_MUL, ONLY(U16),
     .mode = MODE_WIDE)
FORM(mul_wide_u32, (U64, U32, U32, NO), (uint64_t)x * y, OP_MUL, ONLY(U32), .mode = MODE_WIDE)
FORM(mul_wide_s32, (S64, S32, S32, NO), (int64_t)x * y, OP_MUL, ONLY(S32), .mode = MODE_WIDE)
FORM(mad_32, (U32, U32, U32, U32), x * y + z, OP_MAD, INTEGERS, .mode = MODE_LO)
FORM(mad_64, (U64, U64, U64, U64), x * y + z, OP_MAD, INTEGERS, .mode = MODE_LO)
FORM(mad_wide_u32, (U64, U32, U32, U64), (uint64_t)x * y + z, OP_MAD, ONLY(U32), .mode = MODE_WIDE)
FORM(mad_wide_s32, (U64, S32, S32, U64), (uint64_t)((int64_t)x * y) + z, OP_MAD, ONLY(S32),
     .mode = MODE_WIDE)
FORM(div_u32, (U32, U32, U32, NO), quotient(x, y) | if_zero(y), OP_DIV, ONLY(U32))
FORM(div_s32, (U32, U32, U32, NO), signed_quotient(x, y) | if_zero(y), OP_DIV, ONLY(S32))
FORM(div_u64, (U64, U64, U64, NO), y ? x / y : UINT64_MAX, OP_DIV, ONLY(U64))
FORM(rem_u32, (U32, U32, U32, NO), (x - quotient(x, y) * y) | if_zero(y), OP_REM, ONLY(U32))
FORM(rem_s32, (U32, U32, U32, NO), (x - signed_quotient(x, y) * y) | if_zero(y), OP_REM, ONLY(S32))
FORM(rem_u64, (U64, U64, U64, NO), y ? x % y : UINT64_MAX, OP_REM, ONLY(U64))
FORM(min_u32, (U32, U32, U32, NO), x < y ? x : y, OP_MIN, ONLY(U32))
FORM(min_s32, (S32, S32, S32, NO), x < y ? x : y, OP_MIN, ONLY(S32))
FORM(min_u64, (U64, U64, U64, NO), x < y ? x : y, OP_MIN, ONLY(U64))
FORM(min_s64, (S64, S64, S64, NO), x < y ? x : y, OP_MIN, ONLY(S64))
FORM(max_u32, (U32, U32, U32, NO), x > y ? x : y, OP_MAX, ONLY(U32))
FORM(max_s32, (S32, S32, S32, NO), x > y ? x : y, OP_MAX, ONLY(S32))
FORM(max_u64, (U64, U64, U64, NO), x > y ? x : y, OP_MAX, ONLY(U64))
FORM(max_s64, (S64, S64, S64, NO), x > y ? x : y, OP_MAX, ONLY(S64))

FORM(and_32, (U32, U32, U32, NO), x & y, OP_AND, INTEGERS)
FORM(and_64, (U64, U64, U64, NO), x & y, OP_AND, INTEGERS)
FORM(or_32, (U32, U32, U32, NO), x | y, OP_OR, INTEGERS)
FORM(or_64, (U64, U64, U64, NO), x | y, OP_OR, INTEGERS)
FORM(xor_32, (U32, U32, U32, NO), x ^ y, OP_XOR, INTEGERS)
FORM(xor_64, (U64, U64, U64, NO), x ^ y, OP_XOR, INTEGERS)
FORM(not_32, (U32, U32, NO, NO), ~x, OP_NOT, INTEGERS)
FORM(not_64, (U64, U64, NO, NO), ~x, OP_NOT, INTEGERS)
FORM(shl_32, (U32, U32, U32, NO), y < 32 ? x << (y & 31) : 0, OP_SHL, INTEGERS)
FORM(shl_64, (U64, U64, U32, NO), y < 64 ? x << (y & 63) : 0, OP_SHL, INTEGERS)
FORM(shr_u16, (U32, U32, U32, NO), (x & 0xffff) >> (y < 16 ? y : 16), OP_SHR, ONLY(U16) | ONLY(B16))
FORM(shr_u32, (U32, U32, U32, NO), y < 32 ? x >> (y & 31) : 0, OP_SHR, ONLY(U32) | ONLY(B32))
FORM(shr_u64, (U64, U64, U32, NO), y < 64 ? x >> (y & 63) : 0, OP_SHR, ONLY(U64) | ONLY(B64))
FORM(shr_s32, (S32, S32, U32, NO), x >> (y < 32 ? y : 31), OP_SHR, ONLY(S32))
FORM(shr_s64, (S64, S64, U32, NO), x >> (y < 64 ? y : 63), OP_SHR, ONLY(S64))
FORM(shf_left, (U32, U32, U32, U32), y << (z & 31) | x >> 1 >> (~z & 31), OP_SHF, ONLY(B32),
     .mode = MODE_LEFT)
FORM(shf_right, (U32, U32, U32, U32), x >> (z & 31) | y << 1 << (~z & 31), OP_SHF, ONLY(B32),
     .mode = MODE_RIGHT)
FORM(bfe_u32, (U32, U32, U32, U32), field(x, y & 255, z & 255), OP_BFE, ONLY(U32))
FORM(popc_32, (U32, U32, NO, NO), lanes_count(x), OP_POPC, ONLY(B32))

FORM(add_f32, (F32, F32, F32, NO), x + y, OP_ADD, ONLY(F32))
FORM(sub_f32, (F32, F32, F32, NO), x - y, OP_SUB, ONLY(F32))
FORM(mul_f32, (F32, F32, F32, NO), x * y, OP_MUL, ONLY(F32))
FORM(div_f32, (F32, F32, F32, NO), x / y, OP_DIV, ONLY(F32))
FORM(fma_f32, (F32, F32, F32, F32), fmaf(x, y, z), OP_FMA, ONLY(F32))
FORM(fma_down_f32, (F32, F32, F32, F32), fma_down(x, y, z), OP_FMA, ONLY(F32),
     .rounding = ROUND_DOWN)
FORM(neg_f32, (F32, F32, NO, NO), -x, OP_NEG, ONLY(F32))
FORM(abs_f32, (F32, F32, NO, NO), fabsf(x), OP_ABS, ONLY(F32))
FORM(rcp_f32, (F32, F32, NO, NO), 1 / x, OP_RCP, ONLY(F32))
FORM(sqrt_f32, (F32, F32, NO, NO), sqrtf(x), OP_SQRT, ONLY(F32))
FORM(rsqrt_f32, (F32, F32, NO, NO), 1 / sqrt((double)x), OP_RSQRT, ONLY(F32), .flags = FLAG_APPROX)
FORM(ex2_ftz_f32, (F32, F32, NO, NO), x < -126 ? 0 : exp2((double)x), OP_EX2, ONLY(F32),
     .flags = FLAG_APPROX | FLAG_FTZ)
FORM(min_f32, (F32, F32, F32, NO), extreme(x, y, precedes(x, y)), OP_MIN, ONLY(F32))
FORM(max_f32, (F32, F32, F32, NO), extreme(x, y, precedes(y, x)), OP_MAX, ONLY(F32))
FORM(add_f64, (U64, F64, F64, NO), double_result(x + y, x, y, 0), OP_ADD, ONLY(F64))
FORM(sub_f64, (U64, F64, F64, NO), double_result(x - y, x, y, 0), OP_SUB, ONLY(F64))
FORM(mul_f64, (U64, F64, F64, NO), double_result(x * y, x, y, 0), OP_MUL, ONLY(F64))
FORM(div_f64, (U64, F64, F64, NO), double_result(x / y, x, y, 0), OP_DIV, ONLY(F64))
FORM(fma_f64, (U64, F64, F64, F64), double_result(fma(x, y, z), x, y, z), OP_FMA, ONLY(F64))
FORM(neg_f64, (U64, F64, NO, NO), double_result(-x, x, 0, 0), OP_NEG, ONLY(F64))
FORM(abs_f64, (U64, F64, NO, NO), double_result(fabs(x), x, 0, 0), OP_ABS, ONLY(F64))
FORM(sqrt_f64, (U64, F64, NO, NO), double_result(sqrt(x), x, 0, 0), OP_SQRT, ONLY(F64))

#define COMPARISON(name, kind, expression, types, comparison)                                      \
    FORM(name##_##kind, (BIT, kind, kind, NO), expression, OP_SETP, types, .mode = (comparison))
#define EQUALITIES(kind, types)                                                                    \
    COMPARISON(eq, kind, x == y, types, MODE_EQ) COMPARISON(ne, kind, x != y, types, MODE_NE)
#define ORDERS(kind, types)                                                                        \
    COMPARISON(lt, kind, x < y, types, MODE_LT) COMPARISON(le, kind, x <= y, types, MODE_LE)       \
    COMPARISON(gt, kind, x > y, types, MODE_GT) COMPARISON(ge, kind, x >= y, types, MODE_GE)
#define FLOAT_COMPARISONS(kind, types)                                                             \
    ORDERS(kind, types)                                                                            \
    COMPARISON(eq, kind, x == y, types, MODE_EQ) COMPARISON(neu, kind, x != y, types, MODE_NEU)    \
    COMPARISON(ltu, kind, !(x >= y), types, MODE_LTU)                                              \
    COMPARISON(leu, kind, !(x > y), types, MODE_LEU)                                               \
    COMPARISON(gtu, kind, !(x <= y), types, MODE_GTU)                                              \
    COMPARISON(geu, kind, !(x < y), types, MODE_GEU)
EQUALITIES(U16, INTEGERS_16) EQUALITIES(U32, INTEGERS_32) EQUALITIES(U64, INTEGERS_64)
ORDERS(U16, ONLY(U16)) ORDERS(U32, ONLY(U32)) ORDERS(U64, ONLY(U64))
ORDERS(S32, ONLY(S32)) ORDERS(S64, ONLY(S64))
FLOAT_COMPARISONS(F32, ONLY(F32)) FLOAT_COMPARISONS(F64, ONLY(F64))

FORM(mov_pred, (MASK, MASK, NO, NO), x, OP_MOV, ONLY(PRED))
FORM(not_pred, (MASK, MASK, NO, NO), ~x, OP_NOT, ONLY(PRED))
FORM(and_pred, (MASK, MASK, MASK, NO), x & y, OP_AND, ONLY(PRED))
FORM(or_pred, (MASK, MASK, MASK, NO), x | y, OP_OR, ONLY(PRED))
FORM(xor_pred, (MASK, MASK, MASK, NO), x ^ y, OP_XOR, ONLY(PRED))
    // clang-format on
