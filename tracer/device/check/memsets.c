#include "tracer/device/check/memsets.h"

#include "tracer/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define EVERY_BYTE 0x0101010101010101U

static const char ADVICE[] = "A memset sets bytes, so it suits only values whose bytes are all "
                             "alike, such as 0 and the int -1. For another value, copy an array "
                             "from the host, or launch a kernel that stores it.";

// One byte, or the same byte in all of a short or an int, as in 0x3f3f3f3f.
static bool is_byte_pattern(int32_t value) {
    uint64_t repeated = (uint8_t)value * EVERY_BYTE;
    return (value >= INT8_MIN && value <= UINT8_MAX) || value == (uint16_t)repeated ||
           (uint32_t)value == (uint32_t)repeated;
}

// Nobody picks these for their bits, as they do 0, -1, 0x3f, 0x7f or 0x80.
static bool looks_like_number(int32_t value) {
    return value != 0 && value != -1 && (abs(value) <= 10 || abs(value) == 100);
}

void memsets_check(MemoryChecks *checks, const CheckedCopy *copy, int32_t value) {
    AllocationHistory *history = history_of(checks, copy->to.allocation);
    if (!is_byte_pattern(value)) {
        uint8_t byte = (uint8_t)value;
        ReelFinding finding = host_finding(
            FINDING_SUSPICIOUS_MEMSET,
            text_format("%s is given %" PRId32 ", which does not fit in a byte. It sets every byte "
                        "to 0x%02x, so an int there becomes %" PRId32 ".",
                        copy->name, value, byte, (int32_t)(uint32_t)(byte * EVERY_BYTE)),
            ADVICE);
        diagnostics_add_place(checks->diagnostics, &finding, copy->site,
                              alloc_string("only the value's lowest byte is used"));
        reel_add_host_finding(checks->diagnostics->reel, finding);
    } else if (history && looks_like_number(value)) {
        const MemoryBox *box = &copy->to;
        history->memset.value = value;
        history->memset.site = copy->site;
        history->memset.start = box->address;
        history->memset.end = box->address + (box->depth - 1) * box->slice +
                              (box->height - 1) * box->pitch + box->width;
    }
}

static Phrase describe_element(int32_t value, const Declaration *declaration) {
    uint64_t bits = (uint8_t)value * EVERY_BYTE;
    uint32_t size = declaration->element_size, unused = 64 - 8 * size;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    if (declaration->value_kind == VALUE_FLOAT && size >= sizeof narrow)
        return phrase("%g", size == sizeof wide ? wide : narrow);
    return declaration->value_kind == VALUE_SIGNED ? phrase("%" PRId64, (int64_t)bits >> unused)
                                                   : phrase("%" PRIu64, bits >> unused);
}

// A compiler may load a uchar4, or a struct of flags, as one word.
static bool is_wide_number(const Declaration *declaration) {
    static const char *const WORDS[] = {"int",    "unsigned", "short", "long",
                                        "size_t", "float",    "double"};
    if (!declaration || !declaration->type_name || declaration->element_size < sizeof(uint16_t) ||
        declaration->element_size > sizeof(uint64_t))
        return false;
    const char *name = declaration->type_name + (text_starts_with(declaration->type_name, "uint"));
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (text_starts_with(name, WORDS[i]))
            return true;
    return false;
}

void memsets_after_launch(MemoryChecks *checks, const Allocation *allocation,
                          const KernelVisit *visit, const AllocationUsage *used) {
    AllocationHistory *history = allocation->history;
    const Declaration *declaration = visit->declaration;
    int32_t value = history->memset.value;
    history->memset.value = 0;
    if (value == 0 || !(used->flags & USAGE_READ_FIRST) || !is_wide_number(declaration) ||
        used->read.value_bytes != declaration->element_size ||
        used->read.address < history->memset.start || used->read.address >= history->memset.end)
        return;
    ReelFinding finding = host_finding(
        FINDING_SUSPICIOUS_MEMSET,
        text_format("This memset sets every byte to %" PRId32 ", and %s reads those bytes as the "
                    "%s elements of %s. So each one is %s, not %" PRId32 ".",
                    value, visit_kernel_name(checks, visit), declaration->type_name,
                    declaration->name, describe_element(value, declaration).text, value),
        ADVICE);
    diagnostics_add_place(checks->diagnostics, &finding, history->memset.site,
                          alloc_string("the bytes are set here"));
    add_kernel_place(&finding, used->read.location, text_format("reads %s", declaration->name));
    reel_add_host_finding(checks->diagnostics->reel, finding);
}
