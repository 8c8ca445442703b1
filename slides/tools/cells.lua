-- Rows of cells: the arrays that a program prints, or the example in its opening comment.
--
-- A diagram is a list of shapes. A box has x, y, width and height, and any of fill, stroke, text,
-- size, ink, bold, code, align and circle. An arrow has from and to, each {x, y}, and a stroke, and
-- may be headless. Either may have a step: the number of presses after which it appears.
local gallery, page = require("gallery"), require("page")
local cells = {}
local NAMES = 190

-- Returns a box that is filled with the hue, or is pale if there is none.
function cells.cell(x, y, width, height, text, hue, step)
  text = tostring(text)
  return {x = x + 2, y = y, width = width - 4, height = height, text = text, step = step,
          size = math.floor(math.min(height * 0.56, (width - 8) / (0.66 * utf8.len(text)))),
          bold = hue ~= nil, fill = hue or page.TROUGH, ink = hue and page.PAPER or page.INK}
end

function cells.name(x, y, height, text, step)
  return {x = x, y = y, width = NAMES, height = height, text = text, size = 25, code = true,
          align = "left", step = step}
end

function cells.remark(x, y, width, height, text, step)
  return {x = x, y = y, width = width, height = height, text = text, size = 22, ink = page.MUTED,
          align = "left", step = step}
end

local function describe(rows)
  local sentences = {}
  for i, row in ipairs(rows) do
    local words = {row.name ~= "" and row.name .. ":" or nil}
    for _, cell in ipairs(row) do
      words[#words + 1] = cell.text
    end
    words[#words + 1] = row.remark and "(" .. row.remark .. ")"
    sentences[i] = table.concat(words, " ")
  end
  return "Rows of values. " .. table.concat(sentences, ". ") .. "."
end

-- A row is {name, remark, and cells of {column, text, hue}}. Rows after the first `shown` appear
-- one at a time.
local function draw(rows, room, shown)
  local columns, remarks = 1, 0
  for _, row in ipairs(rows) do
    columns = math.max(columns, #row > 0 and row[#row].column or 0)
    remarks = math.max(remarks, row.remark and 12 * utf8.len(row.remark) + 24 or 0)
  end
  local width = math.min(96, (room.width - NAMES - remarks) / columns)
  local pitch = math.min(96, room.height / #rows)
  local shapes, height = {}, math.min(pitch - 14, width, 64)
  for i, row in ipairs(rows) do
    local y, step = (i - 0.5) * pitch - height / 2, math.max(0, i - (shown or #rows))
    shapes[#shapes + 1] = cells.name(0, y, height, row.name, step)
    for _, cell in ipairs(row) do
      local x = NAMES + (cell.column - 1) * width
      local shape = cells.cell(x, y, width, height, cell.text, cell.hue, step)
      shape.fill = cell.text ~= "→" and shape.fill or nil
      shapes[#shapes + 1] = shape
    end
    shapes[#shapes + 1] = row.remark
      and cells.remark(NAMES + columns * width + 24, y, remarks - 24, height, row.remark, step)
  end
  return {shapes = shapes, height = #rows * pitch, alt = describe(rows)}
end

-- The first line names a demo, and each other line a row that it prints.
-- "?" after the name hides the values.
function cells.from_output(block, attributes, room)
  local heads = attributes.heads and gallery.row(block[1], attributes.heads)
  local rows = {}
  for i = 2, #block do
    local name, hidden = block[i]:match("^(.-) ?(%??)$")
    local row, segment = {name = name}, -1
    for column, value in ipairs(gallery.row(block[1], name)) do
      segment = segment + (heads and heads[column] or 0)
      local hue = heads and name ~= attributes.heads and page.hue(segment)
        or i == #block and page.hue(0)
      row[column] = hidden == "" and {column = column, text = value, hue = hue or nil}
        or {column = column, text = "?"}
    end
    rows[#rows + 1] = row
  end
  local exhibit = draw(rows, room, tonumber(attributes.shown))
  exhibit.demo = block[1]
  return exhibit
end

-- A cell's column is the position in the line where it ends, until number_columns renumbers it.
-- "|" starts another colour.
local function read_sketch_line(line)
  local start = line:find("^%a") and (line:find("  ") or #line + 1) or 1
  local row, group = {name = line:sub(1, start - 1)}, line:find("|") and 0
  for first, word, after in line:sub(start):gmatch("()(%S+)()") do
    if word:find("^%a") then
      row.remark = line:sub(start + first - 1)
      break
    elseif word == "|" then
      group = group + 1
    else
      local is_arrow = word == "->"
      local is_before_arrow = line:find("->", start + after, true) ~= nil
      local hue = group and not is_before_arrow and not is_arrow and page.hue(group)
      row[#row + 1] = {column = start + after, text = is_arrow and "→" or word, hue = hue or nil}
    end
  end
  return row
end

local function number_columns(rows)
  local places = {}
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      places[cell.column] = 0
    end
  end
  local count = 0
  for place = 1, 200 do
    count = count + (places[place] and 1 or 0)
    places[place] = places[place] and count
  end
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      cell.column = places[cell.column]
    end
  end
end

function cells.from_sketch(block, attributes, room)
  local rows = {}
  for line in gallery.read("kernels/" .. block[1]):gmatch("\n//     ([^\n]*)") do
    rows[#rows + 1] = read_sketch_line(line)
  end
  number_columns(rows)
  for _, cell in ipairs(rows[#rows] or error(block[1] .. " opens with no example", 0)) do
    cell.hue = cell.hue or cell.text ~= "→" and page.hue(0) or nil
  end
  local exhibit = draw(rows, room, tonumber(attributes.shown))
  exhibit.source = "kernels/" .. block[1]
  return exhibit
end

return cells
