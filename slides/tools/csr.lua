-- A sparse matrix beside the three arrays that the demo `csr` prints for it. A press adds a row.
local cells, gallery, page = require("cells"), require("gallery"), require("page")
local SIDE, NAMES, ARRAYS, CELL, HEIGHT = 58, 440, 600, 56, 50
local VALUES, COLUMNS, PLACES, STARTS = 30, 92, 146, 300

local function index(x, y, width, height, text, ink)
  return {x = x, y = y, width = width, height = height, text = tostring(text), size = 20,
          ink = ink or page.MUTED, bold = ink ~= nil}
end

local function draw_matrix(add, matrix)
  for row = 0, #matrix.starts - 2 do
    local y = 30 + row * SIDE
    add(index(30 + row * SIDE, 0, SIDE, 26, row))
    add(index(0, y, 26, SIDE - 4, row, page.hue(row)))
    for column = 0, #matrix.starts - 2 do
      add({x = 32 + column * SIDE, y = y, width = SIDE - 4, height = SIDE - 4, fill = page.PANEL})
    end
    for k = matrix.starts[row + 1] + 1, matrix.starts[row + 2] do
      local x = 30 + matrix.columns[k] * SIDE
      add(cells.cell(x, y, SIDE, SIDE - 4, matrix.values[k], page.hue(row)))
    end
  end
end

local function draw_entries(add, matrix, row, step)
  for k = matrix.starts[row + 1] + 1, matrix.starts[row + 2] do
    local x = ARRAYS + (k - 1) * CELL
    add(cells.cell(x, VALUES, CELL, HEIGHT, matrix.values[k], page.hue(row), step))
    add(cells.cell(x, COLUMNS, CELL, HEIGHT, matrix.columns[k], nil, step))
  end
end

-- The last start belongs to no row: it is where the last row ends.
local function draw_start(add, matrix, row, step, hidden)
  local start, is_end = matrix.starts[row + 1], row == #matrix.starts - 1
  local width = (#matrix.values + 1) * CELL / #matrix.starts
  local x, hue = ARRAYS + row * width, is_end and page.MUTED or page.hue(row)
  add(cells.cell(x + 8, STARTS, width - 16, HEIGHT, hidden and "?" or start,
                 not hidden and hue or nil, step))
  add(index(x, STARTS + HEIGHT + 4, width, 26, is_end and "end" or "row " .. row, hue))
  local shift = start == matrix.starts[row + 2] and -8 or start == matrix.starts[row] and 8 or 0
  if not hidden then
    add({from = {x + width / 2, STARTS - 2},
         to = {ARRAYS + (start + 0.5) * CELL + shift, PLACES + 32}, stroke = hue, step = step})
  end
end

local function describe(matrix, with_starts)
  local rows = {}
  for row = 1, #matrix.starts - 1 do
    local entries = {}
    for k = matrix.starts[row] + 1, matrix.starts[row + 1] do
      entries[#entries + 1] = ("%d in column %d"):format(matrix.values[k], matrix.columns[k])
    end
    rows[row] = ("Row %d has %s."):format(row - 1,
                                          #entries > 0 and table.concat(entries, ", ") or "nothing")
  end
  return "A sparse matrix, beside its arrays of values and columns. " .. table.concat(rows, " ")
    .. (with_starts and (" row_starts: %s."):format(table.concat(matrix.starts, " ")) or "")
end

-- starts=none leaves row_starts out, and starts=hidden shows "?" for its values.
return function(block, attributes)
  local matrix, shapes = {}, {}
  local function add(shape) shapes[#shapes + 1] = shape end
  for _, name in ipairs({"values", "columns", "starts"}) do
    matrix[name] = gallery.row(block[1], name)
  end
  draw_matrix(add, matrix)
  add(cells.name(NAMES - 20, VALUES, HEIGHT, "values"))
  add(cells.name(NAMES - 20, COLUMNS, HEIGHT, "columns"))
  add(cells.remark(NAMES - 20, PLACES, 150, 28, "index"))
  for place = 0, #matrix.values do
    add(index(ARRAYS + place * CELL, PLACES, CELL, 28, place))
  end
  for row = 0, #matrix.starts - 2 do
    draw_entries(add, matrix, row, attributes.starts == "none" and row + 1 or 0)
  end
  if attributes.starts ~= "none" then
    add(cells.name(NAMES - 20, STARTS, HEIGHT, "row_starts"))
    for row = 0, #matrix.starts - 1 do
      local step = attributes.starts and 0 or row + 1
      draw_start(add, matrix, row, step, attributes.starts == "hidden")
    end
  end
  return {shapes = shapes, height = 390, demo = block[1],
          alt = describe(matrix, not attributes.starts)}
end
