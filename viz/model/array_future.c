#include "viz/model/array_future.h"

#include <string.h>

bool is_same_array(const ReelArray *one, const ReelArray *other) {
    return one->space == other->space && one->address == other->address &&
           one->size == other->size && one->element_size == other->element_size;
}

// Fills empty contents, if the reel has the array as this launch left it.
static bool unpack_after(const Reel *reel, size_t index, const ReelArray *array,
                         ReelContents *contents) {
    const ReelLaunch *launch = &reel->launches.items[index];
    const ReelArray *found = reel_array_at(launch, array->space, array->address);
    Error ignored;
    return found && is_same_array(found, array) &&
           reel_unpack_contents(reel, launch, found, contents, &ignored);
}

bool is_filled_later(const Reel *reel, uint32_t launch, const ReelArray *array) {
    ReelContents last = {0};
    Error ignored;
    bool is_found = false;
    for (size_t i = 0; !is_found && i < reel->outputs.count; i++)
        is_found = is_same_array(&reel->outputs.items[i].array, array) &&
                   reel_unpack_output(&reel->outputs.items[i], &last, &ignored);
    for (size_t i = reel->launches.count - 1; !is_found && i > launch; i--)
        is_found = unpack_after(reel, i, array, &last);
    bool is_filled = is_found && last.knows_unwritten && last.unwritten.count == 0;
    reel_contents_clear(&last);
    return is_filled;
}

static bool leaves_wrong(const ReelContents *launched, const ReelContents *output, uint64_t cell) {
    if (cell >= launched->cell_count || cell >= output->cell_count)
        return false;
    ArrayCell left = contents_cell(launched, cell), final = contents_cell(output, cell);
    return left.facts.writer && final.facts.flags & CELL_WRONG && left.is_exact && final.is_exact &&
           memcmp(left.value, final.value, output->element_size) == 0;
}

bool leaves_wrong_cell(const ReelContents *launched, const ReelContents *output) {
    for (uint64_t cell = output->wrong.first; output->wrong.count && cell < output->cell_count;
         cell++)
        if (leaves_wrong(launched, output, cell))
            return true;
    return false;
}

// The writer of that cell; or else the launch that the output is shown with.
static uint32_t launch_to_see(const Reel *reel, const ReelOutput *output,
                              const ReelContents *final) {
    uint32_t best = output->launch;
    bool is_writer = false;
    for (uint32_t i = (uint32_t)reel->launches.count; !is_writer && i-- > 0;) {
        if (reel->launches.items[i].blocks.count == 0)
            continue;
        ReelContents launched = {0};
        is_writer = unpack_after(reel, i, &output->array, &launched) &&
                    leaves_wrong(&launched, final, final->wrong.first);
        best = is_writer || best == REEL_NONE ? i : best;
        reel_contents_clear(&launched);
    }
    return best != REEL_NONE && reel->launches.items[best].blocks.count > 0 ? best : REEL_NONE;
}

uint32_t launch_of_first_wrong_cell(const Reel *reel) {
    uint32_t launch = REEL_NONE;
    for (size_t i = 0; launch == REEL_NONE && i < reel->outputs.count; i++) {
        ReelContents final = {0};
        Error ignored;
        if (reel_unpack_output(&reel->outputs.items[i], &final, &ignored) && final.wrong.count > 0)
            launch = launch_to_see(reel, &reel->outputs.items[i], &final);
        reel_contents_clear(&final);
    }
    return launch;
}
