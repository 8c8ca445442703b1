-- A diagram that a lecture lays out itself, as slides/README.md describes. cells.lua describes the
-- shapes that it becomes.
local counts, gallery, page = require("counts"), require("gallery"), require("page")
local GAP, MARGIN, LEADING, LARGEST, SMALLEST = 4, 14, 1.3, 24, 15

local COLOURS = {grey = {fill = page.TROUGH, ink = page.INK, line = page.MUTED},
                 panel = {fill = page.PANEL, ink = page.INK, line = page.RULE},
                 white = {fill = page.PAPER, ink = page.INK, line = page.INK},
                 dark = {fill = page.INK, ink = page.PAPER, line = page.INK}}
for i, name in ipairs({"blue", "orange", "green", "pink"}) do
  local hue = page.HUES[i]
  local pale = hue:gsub("..", function(byte)
    return ("%02x"):format(255 - (255 - tonumber(byte, 16)) * 18 // 100)
  end)
  COLOURS[name] = {fill = hue, ink = page.PAPER, line = hue}
  COLOURS["pale-" .. name] = {fill = pale, ink = page.INK, line = hue}
end

local function split(text, separator)
  local parts = {}
  for part in (text .. separator):gmatch("%s*(.-)%s*" .. separator) do
    parts[#parts + 1] = part
  end
  return parts
end

-- "2*blue,grey" is blue, blue, grey.
local function read_colours(text)
  local colours = {}
  for _, part in ipairs(split(text, ",")) do
    local count, name = part:match("^(%d+)%*(.*)$")
    for _ = 1, tonumber(count or 1) do
      colours[#colours + 1] = COLOURS[name or part] or error("no colour is called " .. part, 0)
    end
  end
  return colours
end

-- The first line is bold, and the others are smaller. All shrink to fit the area.
local function add_text(add, area, text, ink, align)
  local lines, size = split(text, "|"), LARGEST
  local function scale(i) return i == 1 and 1 or 0.85 end
  local height = LEADING * (1 + (#lines - 1) * scale(2))
  for i, line in ipairs(lines) do
    size = math.min(size, area.height / height,
                    (area.width - 2 * GAP) / (0.57 * scale(i) * math.max(1, utf8.len(line))))
  end
  if size * scale(#lines) < SMALLEST then
    error(("'%s' does not fit its box"):format(text), 0)
  end
  local y = area.y + (area.height - size * height) / 2
  for i, line in ipairs(lines) do
    add({x = area.x, y = y, width = area.width, height = LEADING * size * scale(i), text = line,
         size = math.floor(size * scale(i)), bold = i == 1, ink = ink, align = align})
    y = y + LEADING * size * scale(i)
  end
end

local KINDS = {}

function KINDS.box(add, area, colour, text)
  area.fill = colour.fill
  add(area)
  if text ~= "" then
    add_text(add, area, text, colour.ink)
  end
end

function KINDS.frame(add, area, colour, text)
  KINDS.box(add, area, colour, "")
  add_text(add, {x = area.x + MARGIN, y = area.y + 6, width = area.width - MARGIN, height = 30},
           text, colour.ink, "left")
end

function KINDS.text(add, area, colour, text)
  add_text(add, area, text, colour.line, "left")
end

function KINDS.label(add, area, colour, text)
  add_text(add, area, text, colour.line)
end

function KINDS.arrow(add, area, colour)
  add({from = {area.x, area.y}, to = {area.x + area.width, area.y + area.height},
       stroke = colour.line})
end

local function draw_line(add, line)
  local kind, x, y, width, height, colours, grid, texts = line:match(
    "^(%a+) +(%d+) +(%d+) +(%-?%d+) +(%-?%d+) +([^%s:]+) *([%dx]*):? *(.*)$")
  local draw = KINDS[kind] or error("a diagram cannot have the line: " .. line, 0)
  local columns, rows = grid:match("^(%d+)x(%d+)$")
  columns, rows = tonumber(columns or 1), tonumber(rows or 1)
  local across, down = (width + GAP) / columns, (height + GAP) / rows
  colours, texts = read_colours(colours), split(texts:gsub("`(.-)`", counts.expand), ";")
  for i = 0, columns * rows - 1 do
    draw(add, {x = x + i % columns * across, y = y + i // columns * down, width = across - GAP,
               height = down - GAP},
         colours[i % #colours + 1], (texts[i % #texts + 1]:gsub("#", i)))
  end
end

return function(lines, attributes, room)
  local exhibit, step = {shapes = {}, height = 0, alt = gallery.alt(attributes)}, 0
  local function add(shape)
    local right = shape.from and shape.to[1] or shape.x + shape.width
    if right > room.width + 1 then
      error(("a shape ends at %.0f, past the width of %d"):format(right, room.width), 0)
    end
    shape.step = step
    exhibit.shapes[#exhibit.shapes + 1] = shape
    exhibit.height = math.max(exhibit.height, shape.from and 0 or shape.y + shape.height)
  end
  for _, line in ipairs(lines) do
    if line == "" then
      step = step + 1
    else
      draw_line(add, line)
    end
  end
  if exhibit.height > room.height + 1 then
    error(("the diagram is %.0f high, with room for %d"):format(exhibit.height, room.height), 0)
  end
  exhibit.is_alt_written = true
  return exhibit
end
