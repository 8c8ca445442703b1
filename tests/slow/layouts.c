// layouts REEL [OTHER]: names each frame whose text overlaps or is cut off, and fails if any does.
#include "tests/unit/frames.h"
#include "tracer/base/file.h"

#include <stdio.h>

int main(int count, char **words) {
    ViewOptions options = view_options_default(NULL, NULL);
    options.width = 1280;
    options.height = 720;
    Reel *reels[2] = {0};
    Error error;
    for (int side = 0; side < 2 && side + 1 < count; side++) {
        options.titles[side] = file_base_name(words[side + 1]);
        options.reels[side] = reels[side] = reel_read(words[side + 1], &error);
        if (!reels[side]) {
            fprintf(stderr, "%s\n", error.message);
            return 2;
        }
    }
    Player player;
    if (!reels[0] || !player_open(&player, &options, false, &error))
        return 2;
    player.controls.interactive = true;
    send_random_input(&player, 1, 400);
    player_close(&player);
    Text faults = {0};
    uint32_t frames = check_layouts(&options, true, &faults);
    printf("%s%u frames\n", text_string(&faults), frames);
    int status = faults.length > 0;
    text_free(&faults);
    reel_free(reels[0]);
    reel_free(reels[1]);
    return status;
}
