// Places a flow's strips: flat ones as rows, tiles of one band side by side.
#include "viz/views/dataflow.h"

#include <inttypes.h>

#define WIDEST_CELL 54.0
#define LEAST_PITCH 23.0
#define SCROLLING_PITCH 38.0
#define BAR_WIDTH 9.0 // narrower cells are bars, which can use more height
#define MOST_PITCH 150.0
#define EMPTY_BAND 17.0
#define PART_HEADING 24.0
#define GRID_HEADING 48.0
#define GRID_LABELS 34.0
#define LEAST_NAMES 40.0
enum { GRIDS_ABREAST = 3 };

Phrase picture_strip_name(const Flow *flow, const Strip *strip) {
    const Track *track = &flow->tracks.items[strip->track];
    if (track->space == SPACE_NONE)
        return phrase("lanes");
    if (strip_is_grid(strip) || track->pitch == 0 || !strip->array->columns)
        return phrase("%s", strip->array ? strip->array->name : "unnamed");
    int64_t cell = flow->cells.items[track->first_slot + strip->window.row * track->columns];
    return phrase("%s[%" PRId64 "]", strip->array->name, divide_down(cell, track->pitch));
}

Box picture_cell(const Picture *picture, uint32_t strip, uint32_t slot) {
    const Strip *shown = &picture->flow->strips.items[strip];
    const Track *track = &picture->flow->tracks.items[shown->track];
    const Placement *placement = &picture->placements[strip];
    uint32_t row = (slot - track->first_slot) / track->columns - shown->window.row;
    uint32_t column = (slot - track->first_slot) % track->columns - shown->window.column;
    double across = placement->cell_width < 5 ? 0 : clamp(placement->cell_width * 0.1, 1, 5);
    double down = strip_is_grid(shown) && placement->cell_height >= 8 ? fmin(across, 1.5) : 0;
    across = strip_is_grid(shown) ? down : across;
    return (Box){placement->box.x + column * placement->cell_width + across / 2,
                 placement->box.y + row * placement->cell_height + down / 2,
                 placement->cell_width - across, placement->cell_height - down};
}

uint32_t picture_finding_slot(const Picture *picture, size_t place) {
    const ReelFinding *finding = deck_finding(picture->stage->deck);
    if (!finding || place >= finding->places.count ||
        finding->places.items[place].site == REEL_NONE ||
        finding->places.items[place].space == SPACE_NONE)
        return REEL_NONE;
    return flow_slot_at(picture->flow, finding->places.items[place].space,
                        finding->places.items[place].address);
}

static int64_t column_number(const Flow *flow, const Strip *strip, uint32_t column) {
    const Track *track = &flow->tracks.items[strip->track];
    int64_t cell = flow->cells.items[track->first_slot + strip->window.row * track->columns +
                                     strip->window.column + column];
    return track->pitch && strip->array->columns ? cell % track->pitch : cell;
}

// Whether the indexes above one strip are also right for another.
static bool shares_ruler(const Flow *flow, const Strip *above, const Strip *strip) {
    uint32_t last = strip->window.columns - 1;
    return !strip_is_grid(above) && above->window.columns == strip->window.columns &&
           column_number(flow, above, 0) == column_number(flow, strip, 0) &&
           column_number(flow, above, last / 2) == column_number(flow, strip, last / 2) &&
           column_number(flow, above, last) == column_number(flow, strip, last);
}

static double place_row(Picture *picture, uint32_t index, double y, double pitch) {
    const Strip *strip = &picture->flow->strips.items[index];
    const Camera *camera = &picture->stage->deck->camera;
    Placement *placement = &picture->placements[index];
    double width = fmin(strip->window.columns * WIDEST_CELL, picture->view.width * camera->zoom);
    placement->cell_width = width / strip->window.columns;
    placement->cell_height = clamp(pitch * 0.54, 13, placement->cell_width < BAR_WIDTH ? 80 : 32);
    placement->has_ruler = index > 0 && !shares_ruler(picture->flow, strip - 1, strip);
    y += index == 0 ? 2 : pitch - placement->cell_height + placement->has_ruler * RULER_HEIGHT;
    placement->box = (Box){picture->view.x - camera->pan * fmax(0, width - picture->view.width), y,
                           width, placement->cell_height};
    return box_bottom(placement->box);
}

// What a band found and what it made share a line only if they are one tile each.
static uint32_t count_abreast(const Flow *flow, uint32_t first) {
    const Strip *strips = flow->strips.items + first;
    uint32_t count = 1, alike = 1;
    for (; count < GRIDS_ABREAST && first + count < flow->strips.count &&
           strip_is_grid(&strips[count]) && strips[count].band == strips->band;
         count++)
        alike += alike == count && strips[count].found == strips->found;
    return count == 2 ? count : alike;
}

static double place_grids(Picture *picture, uint32_t first, uint32_t count, double y) {
    const Camera *camera = &picture->stage->deck->camera;
    double lines = picture->flow->strips.count > count ? 2 : 1;
    double room = picture->view.width * camera->zoom / count - GRID_LABELS;
    double tallest = fmax(40, (picture->view.height - 24) / lines - GRID_HEADING) * camera->zoom;
    double x = picture->view.x, bottom = y;
    for (uint32_t i = first; i < first + count; i++) {
        Window window = picture->flow->strips.items[i].window;
        Placement *placement = &picture->placements[i];
        placement->cell_height = fmin(30, tallest / window.rows);
        placement->cell_width =
            fmin(fmin(WIDEST_CELL, room / window.columns), 2.4 * placement->cell_height);
        placement->has_ruler = true;
        placement->box =
            (Box){x + GRID_LABELS, y + GRID_HEADING - (first == 0) * 14,
                  window.columns * placement->cell_width, window.rows * placement->cell_height};
        x = fmax(box_right(placement->box), x + picture->view.width / count);
        bottom = fmax(bottom, box_bottom(placement->box));
    }
    for (uint32_t i = first; i < first + count; i++)
        picture->placements[i].box.x -= camera->pan * fmax(0, x - box_right(picture->view));
    return bottom;
}

// Places everything from the top down, and gives the height.
static double place_bands(Picture *picture, double pitch) {
    const Flow *flow = picture->flow;
    double y = 0;
    uint32_t strip = 0;
    for (uint32_t band = 0; band < flow->band_count; band++) {
        const Part *part = flow_band_part(flow, band);
        y += flow->part_count > 1 && band == part->first_band ? PART_HEADING : 0;
        Extent *extent = &picture->extents[band];
        extent->top = y;
        while (strip < flow->strips.count && flow->strips.items[strip].band == band) {
            bool grid = strip_is_grid(&flow->strips.items[strip]);
            uint32_t count = grid ? count_abreast(flow, strip) : 1;
            y = grid ? place_grids(picture, strip, count, y) : place_row(picture, strip, y, pitch);
            if (!flow->strips.items[strip].only_indexes)
                extent->middle = box_center(picture->placements[strip].box).y;
            strip += count;
        }
        if (y == extent->top && part == flow_last_part(flow) &&
            flow_band_round(flow, band)->busy > 0) {
            y += EMPTY_BAND;
            extent->middle = y - 5;
        }
        extent->bottom = y;
    }
    return y + 6;
}

// Rows spread out to fill the view, or if they cannot all fit, keep a comfortable pitch and scroll.
static double choose_pitch(Picture *picture) {
    double low = LEAST_PITCH, high = MOST_PITCH;
    if (place_bands(picture, low) > picture->view.height)
        return SCROLLING_PITCH;
    while (high - low > 0.2) {
        double middle = (low + high) / 2;
        *(place_bands(picture, middle) > picture->view.height ? &high : &low) = middle;
    }
    return low;
}

static void divide(Picture *picture, Box box) {
    const Stage *stage = picture->stage;
    const Flow *flow = picture->flow;
    double names = 0;
    stage->deck->camera.zooms_down = false;
    for (size_t i = 0; i < flow->strips.count && i < 64; i++) {
        const Strip *strip = &flow->strips.items[i];
        stage->deck->camera.zooms_down |= strip_is_grid(strip);
        if (!strip_is_grid(strip))
            names = fmax(fmax(names, LEAST_NAMES),
                         8 + scene_measure(stage->scene,
                                           (Style){.font = FONT_CODE_BOLD, .size = TYPE_SMALL},
                                           picture_strip_name(flow, strip).text));
    }
    picture->ruler = box_cut_top(&box, RULER_HEIGHT + 3);
    uint32_t threads = stage->deck->take->threads;
    double counts = scene_measure(stage->scene, (Style){.font = FONT_BOLD, .size = TYPE_SMALL},
                                  phrase("%u/%u", threads, threads).text);
    picture->busy = box_cut_right(&box, fmax(counts, 30) + (box.width > 640 ? 50 : 26));
    box_cut_right(&box, 8);
    picture->names = box_cut_left(&box, fmin(names, box.width * 0.15));
    picture->view = box;
    scene_spot(stage->scene, box, TARGET_PICTURE, 0, 0);
}

// Pans to the picked cell, or to that of the finding, and gives its strip.
static uint32_t seek_cell(Picture *picture, double pitch) {
    Deck *deck = picture->stage->deck;
    uint32_t slot = deck->slot != REEL_NONE ? deck->slot : picture_finding_slot(picture, 0);
    uint32_t strip = deck->slot != REEL_NONE ? deck->strip
                     : slot != REEL_NONE     ? flow_strip_near(picture->flow, slot, picture->band)
                                             : REEL_NONE;
    if (strip == REEL_NONE)
        return strip;
    if (picture->placements[strip].cell_width < 14)
        deck->camera.zoom *= 30 / picture->placements[strip].cell_width;
    double at[2];
    for (int end = 0; end < 2; end++) {
        deck->camera.pan = end;
        place_bands(picture, pitch);
        at[end] = box_center(picture_cell(picture, strip, slot)).x;
    }
    deck->camera.pan = clamp((at[0] - box_center(picture->view).x) / fmax(1, at[0] - at[1]), 0, 1);
    picture->height = place_bands(picture, pitch);
    return strip;
}

// The middle of a band, or as much of its end as fits.
static double focus_of(const Picture *picture, uint32_t band) {
    Extent extent = picture->extents[band];
    return fmax((extent.top + extent.bottom) / 2, extent.bottom - picture->view.height * 0.43);
}

static void aim(Picture *picture, double pitch) {
    Deck *deck = picture->stage->deck;
    uint32_t from =
        flow_last_part(picture->flow)->first_band + take_round_at(deck->take, deck->came_from);
    uint32_t sought = deck->camera.seeks_cell ? seek_cell(picture, pitch) : REEL_NONE;
    double share = picture->stage->progress;
    double focus = focus_of(picture, from) * (1 - share) + focus_of(picture, picture->band) * share;
    if (sought != REEL_NONE) {
        uint32_t slot = deck->slot != REEL_NONE ? deck->slot : picture_finding_slot(picture, 0);
        deck->camera.scroll = camera_offset(&(Camera){0}, picture_cell(picture, sought, slot).y,
                                            picture->height, picture->view) -
                              camera_offset(&(Camera){0}, focus, picture->height, picture->view);
    }
    deck->camera.seeks_cell = false;
    picture->offset = camera_offset(&deck->camera, focus, picture->height, picture->view);
}

void picture_lay_out(Picture *picture, Box box) {
    const Flow *flow = picture->flow;
    picture->placements = alloc_zeroed(flow->strips.count + 1, sizeof *picture->placements);
    picture->extents = alloc_zeroed(flow->band_count, sizeof *picture->extents);
    divide(picture, box);
    double pitch = choose_pitch(picture);
    picture->height = place_bands(picture, pitch);
    aim(picture, pitch);
    Camera *camera = &picture->stage->deck->camera;
    camera->most_zoom = 1;
    double shift = picture->view.y - picture->offset;
    for (Extent *extent = picture->extents; extent < picture->extents + flow->band_count; extent++)
        *extent = (Extent){extent->top + shift, extent->bottom + shift, extent->middle + shift};
    for (uint32_t i = 0; i < flow->strips.count; i++) {
        Box *placed = &picture->placements[i].box;
        placed->y += shift;
        camera->most_zoom =
            fmax(camera->most_zoom, camera->zoom * WIDEST_CELL / picture->placements[i].cell_width);
        if (box_bottom(*placed) < picture->view.y && picture->first == i)
            picture->first = i + 1;
        if (placed->y - GRID_HEADING < box_bottom(picture->view))
            picture->end = i + 1;
    }
}
