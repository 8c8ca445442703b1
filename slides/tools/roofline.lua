-- A roofline on logarithmic axes. Its roofs are the simulated GPU's, and its points are runs.
local counts, page = require("counts"), require("page")
local LEFT, RIGHT, TOP, AXIS, DOT, LINE = 96, 1140, 34, 58, 14, 28
local INTENSITIES, RATES = {-1, 2}, {1, 4} -- the axes' ends, as powers of ten

-- Each kind of byte has its measure of intensity, and of its roof's gigabytes a second.
local BYTES = {
  dram = {intensity = "intensity", bandwidth = "dram_rate", roof = "DRAM",
          axis = "FLOPs for each byte through DRAM"},
  lanes = {intensity = "lane_intensity", bandwidth = "l1_rate", roof = "L1 and shared",
           axis = "FLOPs for each byte that the threads load or store"},
}

local function number(source, measure)
  local demo, part = source:match("^(.-): (.*)$")
  local text = counts.expand(("= %s: %s | %s"):format(demo or source, part or ".", measure))
  return tonumber((text:gsub(",", "")))
end

local function whole(value)
  return counts.with_commas(("%.0f"):format(value))
end

local function share(value, ends)
  local part = (math.log(value, 10) - ends[1]) / (ends[2] - ends[1])
  return part > -1e-9 and part < 1 + 1e-9 and part or error(value .. " is off the chart", 0)
end

local function place(chart, intensity, rate)
  return {LEFT + (RIGHT - LEFT) * share(intensity, INTENSITIES),
          chart.bottom - (chart.bottom - TOP) * share(rate, RATES)}
end

local function add(chart, shape)
  shape.step = chart.step
  chart.shapes[#chart.shapes + 1] = shape
end

local function add_line(chart, from, to, stroke)
  add(chart, {from = from, to = to, stroke = stroke, headless = true})
end

-- `middle` is the height of the text's middle. It is centred on x, unless it starts there.
local function add_text(chart, x, middle, text, style)
  local width = 14 * utf8.len(text) + 16
  add(chart, {x = style.align and x or x - width / 2, y = middle - LINE / 2, width = width,
              height = LINE, text = text, size = 20, ink = style.ink or page.MUTED,
              bold = style.ink ~= nil, align = style.align})
end

local function draw_axes(chart)
  for power = INTENSITIES[1], INTENSITIES[2] do
    local x = place(chart, 10 ^ power, 10 ^ RATES[1])[1]
    add(chart, {x = x, y = TOP, width = 1, height = chart.bottom - TOP, fill = page.RULE})
    add_text(chart, x, chart.bottom + 18, ("%g"):format(10 ^ power), {})
  end
  for power = RATES[1], RATES[2] do
    local y = place(chart, 10 ^ INTENSITIES[1], 10 ^ power)[2]
    add(chart, {x = LEFT, y = y, width = RIGHT - LEFT, height = 1, fill = page.RULE})
    add_text(chart, LEFT / 2, y, whole(10 ^ power), {})
  end
  add_text(chart, 0, 6, "GFLOP/s", {align = "left"})
  add_text(chart, (LEFT + RIGHT) / 2, chart.bottom + 44, chart.bytes.axis, {})
end

local function name_regions(chart, corner)
  local x, y = corner[1], chart.bottom - 50
  add_line(chart, corner, {x, chart.bottom}, page.MUTED)
  add_text(chart, x - 40, corner[2] + 56, "ridge", {})
  add_text(chart, x - 150, y, "memory-bound", {ink = page.hue(0)})
  add_text(chart, (x + RIGHT) / 2, y, "compute-bound", {ink = page.hue(1)})
end

-- Returns the roofs in words. A chart with no points has room to name its regions.
local function draw_roofs(chart, demo, is_empty)
  local peak, bandwidth = number(demo, "peak_rate"), number(demo, chart.bytes.bandwidth)
  local least, ridge = 10 ^ INTENSITIES[1], peak / bandwidth
  local corner, slope = place(chart, ridge, peak), place(chart, least, least * bandwidth)
  local memory = ("%s: %s GB/s"):format(chart.bytes.roof, whole(bandwidth))
  local arithmetic = ("Floats: %s GFLOP/s"):format(whole(peak))
  add_line(chart, slope, corner, page.INK)
  add_line(chart, corner, {RIGHT, corner[2]}, page.INK)
  local above = place(chart, ridge / 2, peak / 2)
  add_text(chart, above[1] - 5.6 * #memory, above[2] - 16, memory, {ink = page.INK})
  add_text(chart, (corner[1] + RIGHT) / 2, corner[2] - 20, arithmetic, {ink = page.INK})
  if is_empty then
    name_regions(chart, corner)
  end
  return ("A roofline of GFLOP/s against %s. %s. %s. They meet at %.1f.")
    :format(chart.bytes.axis, memory, arithmetic, ridge):gsub("/s", " a second")
end

local function read_points(chart, lines)
  local points = {}
  for i = 2, #lines do
    local label, source = lines[i]:match("^(.-) = (.*)$")
    local point = {label = label or error("a point is LABEL = DEMO, not " .. lines[i], 0),
                   intensity = number(source, chart.bytes.intensity),
                   rate = number(source, "flop_rate"), step = i - 1}
    point.at = place(chart, point.intensity, point.rate)
    points[#points + 1] = point
  end
  table.sort(points, function(a, b) return a.at[2] < b.at[2] end)
  return points
end

-- A label goes under the roof: to the right of its point, or to the left near the right edge. It
-- moves down until it is clear of the one above.
local function draw_points(chart, points)
  local words, clear = "", {[true] = 0, [false] = 0}
  for _, point in ipairs(points) do
    local x, y, hue = point.at[1], point.at[2], page.hue(point.step - 1)
    local text = ("%s: %s"):format(point.label, whole(point.rate))
    local is_left = x > RIGHT - 300
    local middle = math.max(y + (is_left and 0 or 10), clear[is_left])
    clear[is_left], chart.step = middle + LINE, point.step
    add_line(chart, point.at, {x + (is_left and -30 or 50), middle}, hue)
    add(chart, {x = x - DOT / 2, y = y - DOT / 2, width = DOT, height = DOT, fill = hue})
    add_text(chart, is_left and x - 36 - 5.6 * #text or x + 56, middle, text,
             {ink = hue, align = not is_left and "left" or nil})
    words = ("%s %s at an intensity of %.2g."):format(words, text, point.intensity)
  end
  return words
end

-- The first line is a demo, for its GPU. Each other line is a point, which a press adds.
return function(lines, attributes, room)
  local chart = {shapes = {}, height = room.height, bottom = room.height - AXIS,
                 bytes = BYTES[attributes.bytes] or error("add bytes=dram or bytes=lanes", 0)}
  draw_axes(chart)
  chart.alt = draw_roofs(chart, lines[1], #lines == 1)
    .. draw_points(chart, read_points(chart, lines))
  return chart
end
