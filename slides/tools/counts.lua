-- Counts from a program's report, in a sentence or as a chart of bars.
local gallery, page = require("gallery"), require("page")
local counts = {}
local MEASURES = gallery.read("slides/tools/counts.jq")
local TIMINGS, GPUS = "docs/tuned.md", "tracer/model/gpus/%s.json"

-- A time needs a GPU, so it comes from the table that `make bench-teaching` fills.
local function milliseconds(demo)
  local name = demo:match("%S+")
  return gallery.read(TIMINGS):match("\n| `" .. name:gsub("%-", "%%-") .. "` | ([%d.]+) |")
    or error(("%s has no time for %s"):format(TIMINGS, name), 0)
end

function counts.with_commas(text)
  local longer, found = text:gsub("^(%d+)(%d%d%d)", "%1,%2")
  return found > 0 and counts.with_commas(longer) or text
end

local function measure(demo, what)
  if what == "milliseconds" then
    return milliseconds(demo)
  end
  what = what:gsub("%f[%w_]milliseconds%f[^%w_]", function() return milliseconds(demo) end)
  local gpu = demo:match("^gpu (.*)$")
  local output = gpu and "" or gallery.output(demo)
  local json = gpu and gallery.read(GPUS:format(gpu)) or gallery.report(demo, "--json")
  local text = gallery.pipe("jq", {"-er", "--arg", "output", output, MEASURES .. what}, json)
  return counts.with_commas((text:gsub("\n$", "")))
end

-- The number that "= blelloch -- 32: combines" stands for, or nil for other text.
function counts.expand(text)
  local demo, what = text:match("^= (.-): (.*)$")
  return demo and measure(demo, what)
end

function counts.inline(code)
  local number = counts.expand(code.text)
  return number and pandoc.Str(number)
end

-- Lines of "LABEL = DEMO" or "LABEL = DEMO: PART", an empty line, and lines of "HEADING = MEASURE".
local function read_chart(lines)
  local rows, columns = {}, {}
  local list = rows
  for _, line in ipairs(lines) do
    local label, value = line:match("^(.*) = (.*)$")
    list = label and list or columns
    list[#list + 1] = label and {label = label, value = value} or nil
  end
  return rows, columns
end

-- Bars start at 0 and are scaled to the column's longest, or to 100%. Returns the column in words.
local function draw_column(shapes, rows, column, box, hue)
  local texts, numbers, words, most = {}, {}, {}, 1e-9
  for i, row in ipairs(rows) do
    local demo, part = row.value:match("^(.-): (.*)$")
    texts[i] = measure(demo or row.value, (part and part .. " | " or "") .. column.value)
    numbers[i] = tonumber((texts[i]:gsub("[,%%]", "")))
    words[i] = row.label .. ": " .. texts[i]
    most = texts[i]:find("%%") and 100 or math.max(most, numbers[i])
  end
  shapes[#shapes + 1] = {x = box.x, y = 0, width = box.width, height = 44, text = column.label,
                         size = 22, ink = hue, bold = true, align = "left"}
  for i = 1, #rows do
    local y = 48 + (i - 1) * box.pitch
    shapes[#shapes + 1] = {x = box.x, y = y + box.pitch / 2 - 30, width = box.width, height = 36,
                           text = texts[i], size = 28, bold = true, align = "left"}
    for _, bar in ipairs({{1, page.TROUGH}, {numbers[i] / most, hue}}) do
      if bar[1] > 0 then
        shapes[#shapes + 1] = {x = box.x, y = y + box.pitch / 2 + 8, height = 14,
                               width = math.max(3, box.width * bar[1]), fill = bar[2]}
      end
    end
  end
  return ("%s. %s."):format(column.label, table.concat(words, "; "))
end

function counts.chart(lines, _, room)
  local rows, columns = read_chart(lines)
  local shapes, names, alt = {}, 300, "A bar chart."
  local pitch, width = math.min(112, (room.height - 48) / #rows), (room.width - names) / #columns
  for i, row in ipairs(rows) do
    local y = 48 + (i - 1) * pitch
    shapes[#shapes + 1] = {x = 0, y = y, width = room.width, height = 1, fill = page.RULE}
    shapes[#shapes + 1] = {x = 0, y = y, width = names, height = pitch, text = row.label, size = 26,
                           align = "left"}
  end
  for i, column in ipairs(columns) do
    local box = {x = names + (i - 1) * width, width = width - 32, pitch = pitch}
    alt = alt .. " " .. draw_column(shapes, rows, column, box, page.hue(i - 1))
  end
  return {shapes = shapes, height = 48 + #rows * pitch, alt = alt}
end

return counts
