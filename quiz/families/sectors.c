#include "quiz/families/sectors.h"

enum { SECTOR_BYTES = 32, SECTORS_DRAWN = 3, SHORT_LIST = 4 };

static bool is_evenly_spaced(const int *values, int count) {
    for (int i = 2; i < count; i++)
        if (values[i] - values[i - 1] != values[1] - values[0])
            return false;
    return true;
}

static Phrase format_elements(const int *elements, int count) {
    if (count <= SHORT_LIST || !is_evenly_spaced(elements, count))
        return format_values(elements, count, ", ");
    return phrase("%s and so on, up to %d", format_values(elements, 3, ", ").text,
                  elements[count - 1]);
}

void ask_for_sectors(Question *q, const char *array, const int *elements, int lanes, int size) {
    int per_sector = SECTOR_BYTES / size, sectors[WARP_SIZE] = {0}, count = 0;
    for (int lane = 0; lane < lanes; lane++) {
        int known = 0;
        while (known < count && sectors[known] != elements[lane] / per_sector)
            known++;
        if (known == count)
            sectors[count++] = elements[lane] / per_sector;
    }
    ask(q,
        "How many 32-byte sectors of global memory does the warp's load from `%s` touch? The "
        "array starts at the start of a sector.",
        array);
    q->answer = count;
    q->focus = phrase("= %s[", array);
    explain(q, "Number the array's %d-byte values from 0. The lanes read %s.\n", size,
            format_elements(elements, lanes).text);
    explain(q, "A sector holds %d values, so divide by %d and round down. ", per_sector,
            per_sector);
    if (count > SHORT_LIST && is_evenly_spaced(sectors, count) && sectors[1] == sectors[0] + 1)
        explain(q, "That gives every sector from %d to %d", sectors[0], sectors[count - 1]);
    else
        explain(q, "That gives the sectors %s", format_values(sectors, count, ", ").text);
    explain(q, ", which makes %d.", count);
    q->picture.description = "The first three sectors, with the values that each holds, by number";
    for (int sector = 0; sector < SECTORS_DRAWN; sector++) {
        int held[SECTOR_BYTES];
        for (int i = 0; i < per_sector; i++)
            held[i] = sector * per_sector + i;
        picture_row(&q->picture, phrase("sector %d", sector).text, held, per_sector, NO_CELL);
    }
}
