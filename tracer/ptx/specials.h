// PTX's special registers, such as %tid.x.
#ifndef WARPREEL_PTX_SPECIALS_H
#define WARPREEL_PTX_SPECIALS_H

// What a value depends on: nothing but the launch, the block's index, or the thread's in its block.
typedef enum { VARIES_BY_LAUNCH, VARIES_BY_BLOCK, VARIES_BY_THREAD } SpecialScope;

// X(NAME, spelling, what it varies by)
#define PTX_SPECIALS(X)                                                                            \
    X(TID_X, "%tid.x", THREAD)                                                                     \
    X(TID_Y, "%tid.y", THREAD)                                                                     \
    X(TID_Z, "%tid.z", THREAD)                                                                     \
    X(NTID_X, "%ntid.x", LAUNCH)                                                                   \
    X(NTID_Y, "%ntid.y", LAUNCH)                                                                   \
    X(NTID_Z, "%ntid.z", LAUNCH)                                                                   \
    X(NCTAID_X, "%nctaid.x", LAUNCH)                                                               \
    X(NCTAID_Y, "%nctaid.y", LAUNCH)                                                               \
    X(NCTAID_Z, "%nctaid.z", LAUNCH)                                                               \
    X(LANEID, "%laneid", THREAD)                                                                   \
    X(WARPID, "%warpid", THREAD)                                                                   \
    X(NWARPID, "%nwarpid", LAUNCH)                                                                 \
    X(NSMID, "%nsmid", LAUNCH)                                                                     \
    X(LANEMASK_EQ, "%lanemask_eq", THREAD)                                                         \
    X(LANEMASK_LT, "%lanemask_lt", THREAD)                                                         \
    X(LANEMASK_LE, "%lanemask_le", THREAD)                                                         \
    X(LANEMASK_GT, "%lanemask_gt", THREAD)                                                         \
    X(LANEMASK_GE, "%lanemask_ge", THREAD)                                                         \
    X(GRIDID, "%gridid", LAUNCH)                                                                   \
    X(DYNAMIC_SMEM_SIZE, "%dynamic_smem_size", LAUNCH)                                             \
    X(TOTAL_SMEM_SIZE, "%total_smem_size", LAUNCH)                                                 \
    X(ENVREG1, "%envreg1", LAUNCH)                                                                 \
    X(ENVREG2, "%envreg2", LAUNCH)                                                                 \
    X(CTAID_X, "%ctaid.x", BLOCK)                                                                  \
    X(CTAID_Y, "%ctaid.y", BLOCK)                                                                  \
    X(CTAID_Z, "%ctaid.z", BLOCK)                                                                  \
    X(SMID, "%smid", BLOCK)

#define SPECIAL_ENUMERATOR(name, spelling, scope) SPECIAL_##name,
#define SPECIAL_SCOPE(name, spelling, scope) VARIES_BY_##scope,
typedef enum { PTX_SPECIALS(SPECIAL_ENUMERATOR) SPECIAL_COUNT } SpecialRegister;

static inline SpecialScope special_scope(SpecialRegister special) {
    static const SpecialScope SCOPES[SPECIAL_COUNT] = {PTX_SPECIALS(SPECIAL_SCOPE)};
    return SCOPES[special];
}

#endif
