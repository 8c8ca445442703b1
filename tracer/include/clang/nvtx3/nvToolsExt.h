// NVTX for clang. Ranges label the launches made within them; marks and names have no effect.
#ifndef WARPREEL_NVTX_H
#define WARPREEL_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
        const wchar_t *unicode;
        nvtxStringHandle_t registered; // here, the address of the text
    } message;
} nvtxEventAttributes_t;

#ifdef __cplusplus
extern "C" {
#endif
int warpreel_range_push(const char *name);
int warpreel_range_pop(void);
unsigned long long warpreel_range_start(const char *name);
void warpreel_range_end(unsigned long long id);
#ifdef __cplusplus
}
#endif

#define WARPREEL_NVTX(Result, name, parameters, value)                                             \
    static inline Result name parameters {                                                         \
        return value;                                                                              \
    }
#define WARPREEL_NVTX_ACTION(name, parameters, action)                                             \
    static inline void name parameters {                                                           \
        action;                                                                                    \
    }

typedef const nvtxEventAttributes_t *warpreel_nvtx_event;

WARPREEL_NVTX(const char *, warpreel_nvtx_name, (warpreel_nvtx_event event),
              event->messageType == NVTX_MESSAGE_TYPE_ASCII ||
                      event->messageType == NVTX_MESSAGE_TYPE_REGISTERED
                  ? event->message.ascii
                  : "")

WARPREEL_NVTX(int, nvtxRangePushA, (const char *name), warpreel_range_push(name))
WARPREEL_NVTX(int, nvtxRangePushEx, (warpreel_nvtx_event event),
              warpreel_range_push(warpreel_nvtx_name(event)))
WARPREEL_NVTX(int, nvtxRangePop, (void), warpreel_range_pop())
WARPREEL_NVTX(nvtxRangeId_t, nvtxRangeStartA, (const char *name), warpreel_range_start(name))
WARPREEL_NVTX(nvtxRangeId_t, nvtxRangeStartEx, (warpreel_nvtx_event event),
              warpreel_range_start(warpreel_nvtx_name(event)))
WARPREEL_NVTX_ACTION(nvtxRangeEnd, (nvtxRangeId_t id), warpreel_range_end(id))
WARPREEL_NVTX_ACTION(nvtxMarkA, (const char *name), )
WARPREEL_NVTX_ACTION(nvtxMarkEx, (warpreel_nvtx_event event), )
WARPREEL_NVTX_ACTION(nvtxNameOsThreadA, (uint32_t thread, const char *name), )
WARPREEL_NVTX_ACTION(nvtxNameCategoryA, (uint32_t category, const char *name), )
WARPREEL_NVTX_ACTION(nvtxInitialize, (const void *reserved), )

// All domains are one.
WARPREEL_NVTX(nvtxDomainHandle_t, nvtxDomainCreateA, (const char *name), NULL)
WARPREEL_NVTX_ACTION(nvtxDomainDestroy, (nvtxDomainHandle_t domain), )
WARPREEL_NVTX(nvtxStringHandle_t, nvtxDomainRegisterStringA,
              (nvtxDomainHandle_t domain, const char *text),
              (nvtxStringHandle_t)__builtin_strdup(text))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), nvtxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, id) ((void)(domain), nvtxRangeEnd(id))
#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA

#endif
