// Device printf. Its arguments lie in one buffer, each aligned to its size. As on a GPU, it takes
// at most 32, prints later conversions as they are written, and returns the number that it took.
#include "tracer/isa/library_functions.h"
#include "tracer/isa/scalar_formats.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_PRINTF_ARGUMENTS = 32, MAX_FIELD_WIDTH = 1 << 16 };

typedef struct {
    const LibraryCaller *caller;
    uint64_t buffer, offset;
    uint32_t taken;
    bool faulted;
    Text output;
} PrintfState;

// conversion = "%" flags [ width ] [ "." digits ] { "h" | "l" } letter
// Anything else, even "%zu" or "%.*f", is printed as it stands and takes no argument.
typedef struct {
    char flags[8];
    int width, precision; // the precision is negative when absent
    int shorts;           // how many times the size says "h"
    bool is_long;
    char letter;
} Conversion;

static uint64_t take(PrintfState *printer, uint32_t size) {
    uint64_t value = 0, offset = (printer->offset + size - 1) / size * size;
    const LibraryCaller *caller = printer->caller;
    if (!printer->faulted)
        printer->faulted = !caller->read(caller->context, printer->buffer + offset, &value, size);
    printer->offset = offset + size;
    printer->taken++;
    return value;
}

// number = "*" | { digit }
static int number(PrintfState *printer, const char **cursor) {
    int64_t value = 0;
    if (**cursor == '*') {
        value = (int32_t)take(printer, 4);
        ++*cursor;
    } else {
        for (; isdigit((unsigned char)**cursor); ++*cursor)
            value = value > MAX_FIELD_WIDTH ? value : 10 * value + (**cursor - '0');
    }
    return llabs(value) <= MAX_FIELD_WIDTH ? (int)value
           : value < 0                     ? -MAX_FIELD_WIDTH
                                           : MAX_FIELD_WIDTH;
}

static Conversion conversion(PrintfState *printer, const char **cursor) {
    Conversion parsed = {.precision = -1};
    for (++*cursor; **cursor && strchr("#0- +", **cursor); ++*cursor)
        if (!strchr(parsed.flags, **cursor))
            parsed.flags[strlen(parsed.flags)] = **cursor;
    parsed.width = number(printer, cursor);
    if (**cursor == '.') {
        ++*cursor;
        parsed.precision = **cursor == '*' ? -1 : number(printer, cursor);
    }
    for (; **cursor && strchr("hl", **cursor); ++*cursor) {
        parsed.shorts += **cursor == 'h';
        parsed.is_long |= **cursor != 'h';
    }
    parsed.letter = **cursor;
    *cursor += **cursor != 0;
    return parsed;
}

// Has the host's printf do the work. The values after `letter` are those of "%*.*".
static void put(PrintfState *printer, const Conversion *parsed, const char *size, int letter, ...) {
    char *format = text_format("%%%s*.*%s%c", parsed->flags, size, letter);
    va_list values;
    va_start(values, letter);
    text_vprint(&printer->output, format, values);
    va_end(values);
    free(format);
}

static void put_string(PrintfState *printer, const Conversion *parsed) {
    uint64_t address = take(printer, 8);
    size_t limit = parsed->precision < 0 ? SIZE_MAX : (size_t)parsed->precision;
    Text string = {0};
    if (address == 0)
        text_print(&string, "(null)");
    else if (!library_string(printer->caller, address, limit, &string))
        printer->faulted = true;
    put(printer, parsed, "", 's', parsed->width, parsed->precision, text_string(&string));
    text_free(&string);
}

static void put_integer(PrintfState *printer, const Conversion *parsed) {
    const char *size = parsed->shorts > 1 ? "hh" : parsed->shorts ? "h" : "";
    int width = parsed->width, precision = parsed->precision;
    if (parsed->letter == 'p' || (parsed->is_long && parsed->letter != 'c'))
        put(printer, parsed, parsed->letter == 'p' ? "" : "ll", parsed->letter, width, precision,
            (unsigned long long)take(printer, 8));
    else
        put(printer, parsed, size, parsed->letter, width, precision, (unsigned)take(printer, 4));
}

// Prints the conversion that starts at `cursor`, and returns what follows it.
static const char *convert(PrintfState *printer, const char *cursor) {
    const char *start = cursor;
    if (printer->taken >= MAX_PRINTF_ARGUMENTS && cursor[1] != '%') {
        text_add(&printer->output, cursor, 1);
        return cursor + 1;
    }
    Conversion parsed = conversion(printer, &cursor);
    if (parsed.letter == '%')
        text_add(&printer->output, "%", 1);
    else if (parsed.letter == 's')
        put_string(printer, &parsed);
    else if (parsed.letter && strchr("cdiouxXp", parsed.letter))
        put_integer(printer, &parsed);
    else if (parsed.letter && strchr("eEfFgGaA", parsed.letter))
        put(printer, &parsed, "", parsed.letter, parsed.width, parsed.precision,
            double_from_bits(take(printer, 8)));
    else
        text_add(&printer->output, start, (size_t)(cursor - start));
    return cursor;
}

LibraryOutcome library_printf(LibraryCall *call) {
    if (call->arguments[0] == 0) {
        call->result = UINT32_MAX;
        return LIBRARY_DONE;
    }
    Text format = {0};
    PrintfState printer = {call->caller, .buffer = call->arguments[1]};
    printer.faulted = !library_string(call->caller, call->arguments[0], SIZE_MAX, &format);
    for (const char *cursor = text_string(&format); *cursor && !printer.faulted;) {
        size_t plain = strcspn(cursor, "%");
        text_add(&printer.output, cursor, plain);
        cursor = cursor[plain] ? convert(&printer, cursor + plain) : cursor + plain;
    }
    if (!printer.faulted && printer.output.length > 0)
        call->caller->output(call->caller->context, 1, printer.output.bytes, printer.output.length);
    call->result = printer.taken;
    text_free(&format);
    text_free(&printer.output);
    return printer.faulted ? LIBRARY_FAULTED : LIBRARY_DONE;
}
