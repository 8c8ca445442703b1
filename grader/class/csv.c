#include "grader/class/csv.h"

#include "tracer/base/encoding.h"
#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>

static const char SEPARATOR_LINE[] = "sep=";

// The most frequent separator outside quotes, in the first line that has any.
static char find_separator(const char *position) {
    static const char SEPARATORS[] = ",;\t";
    size_t counts[sizeof SEPARATORS] = {0}, best = 0;
    for (bool is_quoted = false;
         *position && (is_quoted || !strchr("\r\n", *position) || !counts[best]); position++) {
        const char *found = strchr(SEPARATORS, *position);
        is_quoted ^= *position == '"';
        if (found && !is_quoted && ++counts[found - SEPARATORS] > counts[best])
            best = (size_t)(found - SEPARATORS);
    }
    return SEPARATORS[best];
}

// A cell that is valid UTF-8 is kept, because a table may be pasted together from two sources.
static char *decode_cell(const char *encoding, const char *raw) {
    size_t size = strlen(raw);
    char *text = encoding_decode(utf8_is_valid(raw, size) ? "UTF-8" : encoding, raw, size);
    size_t start = strspn(text, " \t"), end = strlen(text);
    while (end > start && strchr(" \t", text[end - 1]))
        end--;
    char *result = alloc_substring(text + start, end - start);
    free(text);
    return result;
}

// One cell is too short to show its encoding, so it is detected from all that are not UTF-8.
static void decode_cells(Csv *csv) {
    Text sample = {0};
    for (size_t i = 0; i < csv->rows.count; i++) {
        for (size_t j = 0; j < csv->rows.items[i].count; j++) {
            const char *raw = csv->rows.items[i].items[j].text;
            if (!utf8_is_valid(raw, strlen(raw)))
                text_print(&sample, "%s\n", raw);
        }
    }
    const char *encoding = encoding_detect(text_string(&sample), sample.length);
    text_free(&sample);
    for (size_t i = 0; i < csv->rows.count; i++) {
        for (size_t j = 0; j < csv->rows.items[i].count; j++) {
            char *raw = csv->rows.items[i].items[j].text;
            csv->rows.items[i].items[j].text = decode_cell(encoding, raw);
            free(raw);
        }
    }
}

// False if a quote is never closed.
static bool read_cell(const Csv *csv, size_t *offset, CsvCell *cell) {
    const char *bytes = csv->bytes.bytes;
    size_t position = *offset, size = csv->bytes.length;
    Text text = {0};
    bool is_open = bytes[position] == '"';
    for (position += is_open; position < size; position++) {
        if (!is_open && (bytes[position] == csv->separator || bytes[position] == '\r' ||
                         bytes[position] == '\n'))
            break;
        if (is_open && bytes[position] == '"' && bytes[position + 1] != '"') {
            is_open = false;
            continue;
        }
        position += is_open && bytes[position] == '"';
        text_add(&text, bytes + position, 1);
    }
    *cell = (CsvCell){text_take(&text), *offset, position};
    *offset = position;
    return !is_open;
}

bool csv_parse(Csv *csv, Error *error) {
    const char *bytes = text_string(&csv->bytes);
    size_t position =
        text_starts_with(bytes, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0;
    csv->separator = find_separator(bytes + position);
    if (text_starts_with(bytes + position, SEPARATOR_LINE))
        position += strcspn(bytes + position, "\r\n");
    while ((position += strspn(bytes + position, "\r\n")) < csv->bytes.length) {
        CsvRow *row = LIST_ADD(csv->rows);
        for (bool has_more = true; has_more; position += has_more) {
            if (!read_cell(csv, &position, LIST_ADD(*row)))
                return error_set(error, "a quote in row %zu is never closed", csv->rows.count);
            has_more = bytes[position] == csv->separator;
        }
    }
    decode_cells(csv);
    return csv->rows.count > 0 || error_set(error, "it is empty");
}

const char *csv_cell(const CsvRow *row, size_t column) {
    return column < row->count ? row->items[column].text : "";
}

void csv_free(Csv *csv) {
    for (size_t i = 0; i < csv->rows.count; i++) {
        for (size_t j = 0; j < csv->rows.items[i].count; j++)
            free(csv->rows.items[i].items[j].text);
        free(csv->rows.items[i].items);
    }
    free(csv->rows.items);
    text_free(&csv->bytes);
}

void csv_add_text(Text *out, const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    bool is_formula = *start && strchr("=+-@", *start);
    const char *quote = is_formula || strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    text_print(out, "%s%s", quote, is_formula ? "'" : "");
    for (; *text; text++)
        text_print(out, "%s%c", *text == '"' ? "\"" : "", *text);
    text_print(out, "%s", quote);
}
