-- Shows how the scans of several warps combine into one. Each key press adds a stage. The stages
-- are computed from the `in` and `out` that a program prints.
local cells, gallery, page = require("cells"), require("gallery"), require("page")
local NAMES, GAP, HEIGHT, LANES = 190, 22, 46, 4
local STAGES = {"in", "warp scans", "totals", "scanned", "out"}

local function top(stage, room)
  return 32 + (stage - 1) * (room.height - 34 - HEIGHT) / (#STAGES - 1)
end

local function draw_warp(add, warp, values, sums, room)
  local warps, hue = #values // LANES, page.hue(warp)
  local width = (room.width - NAMES - (warps - 1) * GAP) / #values
  local left, before = NAMES + warp * (LANES * width + GAP), sums[warp * LANES] or 0
  local last = left + (LANES - 1) * width
  local function cell(x, stage, text, fill)
    add(cells.cell(x, top(stage, room), width, HEIGHT, text, fill, stage - 1))
  end
  local function arrow(from, to, stage, stroke)
    add({from = {from, top(stage - 1, room) + HEIGHT + 2}, to = {to, top(stage, room) - 3},
         stroke = stroke, step = stage - 1})
  end
  add({x = left, y = 0, width = LANES * width, height = 28, text = "warp " .. warp, size = 20,
       bold = true, ink = hue})
  for lane = 0, LANES - 1 do
    local i, x = warp * LANES + lane + 1, left + lane * width
    cell(x, 1, values[i])
    cell(x, 2, sums[i] - before, hue)
    cell(x, 5, sums[i], hue)
  end
  cell(last, 3, sums[(warp + 1) * LANES] - before, hue)
  cell(last, 4, sums[(warp + 1) * LANES], hue)
  arrow(last + width / 2, last + width / 2, 3, hue)
  arrow(last + width / 2, last + width / 2, 4, hue)
  if warp > 0 then
    local y, earlier = top(4, room) + HEIGHT / 2, page.hue(warp - 1)
    add({from = {left - GAP, y}, to = {last - 2, y}, stroke = earlier, step = 3})
    arrow(left - GAP - width / 2, left + width / 2, 5, earlier)
    add({x = left + width, y = top(5, room) - 32, width = 3 * width, height = 28, size = 21,
         text = ("each adds %d"):format(before), ink = earlier, bold = true, align = "left",
         step = 4})
  end
end

-- stages=N draws only the first N, all at once.
return function(block, attributes, room)
  local values, sums = gallery.row(block[1], "in"), gallery.row(block[1], "out")
  local shapes, stages = {}, tonumber(attributes.stages)
  local function add(shape)
    local is_shown = not stages or (shape.step or 0) < stages
    shape.step = not stages and shape.step or nil
    shapes[#shapes + 1] = is_shown and shape or nil
  end
  for stage, name in ipairs(STAGES) do
    add(cells.name(0, top(stage, room), HEIGHT, name, stage - 1))
  end
  for warp = 0, #values // LANES - 1 do
    draw_warp(add, warp, values, sums, room)
  end
  local alt = ("%d warps of %d lanes scan the values %s. The rows are: %s.")
    :format(#values // LANES, LANES, table.concat(values, " "),
            table.concat(STAGES, ", ", 1, stages or #STAGES))
  local result = (" Each warp adds the scanned total of the one before, which gives %s.")
    :format(table.concat(sums, " "))
  return {shapes = shapes, height = top(stages or #STAGES, room) + HEIGHT + 2, demo = block[1],
          alt = stages and alt or alt .. result}
end
