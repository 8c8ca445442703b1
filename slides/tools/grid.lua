-- Particles in their grid, beside the arrays that the demo `neighbours` prints for them. A particle
-- has the colour of its cell.
local cells, gallery, page = require("cells"), require("gallery"), require("page")
local SIZE, DOT, NAMES, ARRAYS, HEIGHT = 412, 28, 452, 590, 40
local PRINTED = 16 -- the most values in a row that a demo prints
local TOP = DOT / 2 -- a particle may lie on the grid's edge

-- Its arrays count from 0, as the program's do.
local function read_grid(demo)
  local grid = {cell_of = {}, place_of = {}}
  for _, name in ipairs({"x", "y", "lists", "starts", "ends", "out"}) do
    grid[name] = table.move(gallery.row(demo, name), 1, PRINTED, 0, {})
  end
  grid.count, grid.side = #grid.lists + 1, math.floor(math.sqrt(#grid.starts + 1))
  grid.reach = tonumber(gallery.read("kernels/case_studies/particles.h"):match("WIDTH = (%d+)"))
  for cell = 0, #grid.starts do
    for place = grid.starts[cell], grid.ends[cell] - 1 do
      local particle = grid.lists[place] or error(demo .. " has more particles than it prints", 0)
      grid.cell_of[particle], grid.place_of[particle] = cell, place
    end
  end
  return grid
end

-- Cells that touch differ in colour.
local function hue_of(grid, cell)
  return page.hue(cell % grid.side + 2 * (cell // grid.side))
end

local function position(grid, particle)
  local scale = SIZE / (grid.side * grid.reach)
  return grid.x[particle] * scale, TOP + grid.y[particle] * scale
end

local function draw_square(add, grid, cell, fill, step)
  local side = SIZE / grid.side
  local x, y = cell % grid.side * side, TOP + cell // grid.side * side
  add({x = x + 2, y = y + 2, width = side - 4, height = side - 4, fill = fill, step = step})
  add({x = x + side - 32, y = y + 2, width = 32, height = 24, text = tostring(cell), size = 18,
       ink = page.MUTED, step = step})
end

local function circle(grid, particle, diameter, shape)
  local x, y = position(grid, particle)
  shape.x, shape.y = x - diameter / 2, y - diameter / 2
  shape.width, shape.height, shape.circle = diameter, diameter, true
  return shape
end

-- The number has a wider box of its own, since PowerPoint would wrap it inside the disc.
local function draw_particles(add, grid)
  for particle = 0, grid.count - 1 do
    add(circle(grid, particle, DOT, {fill = hue_of(grid, grid.cell_of[particle])}))
    add(circle(grid, particle, 2 * DOT, {text = tostring(particle), size = 17, bold = true,
                                         ink = page.PAPER}))
  end
end

local function column(place)
  local width = (page.WIDTH - ARRAYS) / PRINTED
  return ARRAYS + place * width, width
end

local function entry_at(place, y, step, text, hue)
  local x, width = column(place)
  local shape = cells.cell(x, y, width, HEIGHT, text, hue, step)
  shape.size = 20
  return shape
end

-- `entry` returns the text at a place, and its hue if it has one.
local function draw_row(add, name, y, count, entry, step)
  add({x = NAMES, y = y, width = ARRAYS - NAMES, height = HEIGHT, text = name, size = 23,
       code = true, align = "left", step = step})
  for place = 0, count - 1 do
    add(entry_at(place, y, step, entry(place)))
  end
end

local function draw_indices(add, name, y, count, step)
  add({x = NAMES, y = y, width = ARRAYS - NAMES, height = 24, text = name, size = 19,
       ink = page.MUTED, align = "left", step = step})
  for place = 0, count - 1 do
    local x, width = column(place)
    add({x = x, y = y, width = width, height = 24, text = tostring(place), size = 17,
         ink = page.MUTED, step = step})
  end
end

local function arrow(from, from_y, to, to_y, hue, step)
  local x, width = column(from)
  return {from = {x + width / 2, from_y}, to = {column(to) + width / 2, to_y}, stroke = hue,
          step = step}
end

local function sentence(y, text, step, bold)
  return {x = NAMES, y = y, width = page.WIDTH - NAMES, height = 40, text = text, size = 24,
          align = "left", bold = bold, step = step}
end

local function draw_cells(add, grid, y, step)
  draw_indices(add, "particle", y, grid.count, step)
  draw_row(add, "cells", y + 26, grid.count, function(particle)
    return grid.cell_of[particle], hue_of(grid, grid.cell_of[particle])
  end, step)
end

local function draw_sorted(add, grid, y, step)
  local function cell_at(place) return grid.cell_of[grid.lists[place]] end
  draw_row(add, "sorted", y, grid.count, function(place)
    return cell_at(place), hue_of(grid, cell_at(place))
  end, step)
  draw_row(add, "lists", y + 44, grid.count, function(place) return grid.lists[place] end, step)
  draw_indices(add, "index", y + 86, grid.count, step)
end

-- Each stage draws over the squares and under the particles, and returns what it shows in words.
local STAGES = {}

function STAGES.cells(add, grid, particle)
  local x, y, cell = grid.x[particle], grid.y[particle], grid.cell_of[particle]
  local row, across = y // grid.reach, x // grid.reach
  draw_square(add, grid, cell, page.MARK, 2)
  add(circle(grid, particle, DOT + 10, {stroke = page.INK, step = 1}))
  add(sentence(30, ("Particle %d is at x = %d, y = %d."):format(particle, x, y), 1))
  add(sentence(85, ("Its row is %d / %d = %d, and its column %d / %d = %d.")
    :format(y, grid.reach, row, x, grid.reach, across), 2))
  add(sentence(140, ("Its cell is %d × %d + %d = %d."):format(row, grid.side, across, cell), 2,
               true))
  draw_cells(add, grid, 260, 3)
  return ("The cells of the particles are %s."):format(table.concat(grid.cell_of, " ", 0))
end

function STAGES.sort(add, grid)
  draw_cells(add, grid, 0)
  for particle = 0, grid.count - 1 do
    add(arrow(particle, 68, grid.place_of[particle], 150, hue_of(grid, grid.cell_of[particle]), 1))
  end
  draw_sorted(add, grid, 152, 1)
  local function is_used(cell) return grid.starts[cell] < grid.ends[cell] end
  for cell = 0, #grid.starts do
    add(is_used(cell) and arrow(cell, 318, grid.starts[cell], 264, hue_of(grid, cell), 2) or nil)
  end
  draw_row(add, "starts", 320, #grid.starts + 1, function(cell)
    return grid.starts[cell], is_used(cell) and hue_of(grid, cell) or nil
  end, 2)
  draw_row(add, "ends", 364, #grid.ends + 1, function(cell) return grid.ends[cell] end, 3)
  draw_indices(add, "cell", 406, #grid.starts + 1, 2)
  return ("Sorted by cell, the particles are %s. The cells start at %s, and end at %s.")
    :format(table.concat(grid.lists, " ", 0), table.concat(grid.starts, " ", 0),
            table.concat(grid.ends, " ", 0))
end

-- Marks the cells of one row that a particle searches, and their places. Returns their particles.
local function search_row(add, grid, row, across, step)
  local first = row * grid.side + math.max(across - 1, 0)
  local last = row * grid.side + math.min(across + 1, grid.side - 1)
  local found = {}
  for cell = first, last do
    draw_square(add, grid, cell, page.MARK, step)
    for place = grid.starts[cell], grid.ends[cell] - 1 do
      local shape = entry_at(place, 54, step, grid.lists[place])
      shape.fill = page.MARK
      add(shape)
      found[#found + 1] = grid.lists[place]
    end
  end
  add(sentence(110 + 48 * step, ("Cells %d to %d hold particles %s.")
    :format(first, last, table.concat(found, ", ")), step))
  return found
end

function STAGES.search(add, grid, particle)
  local row, across = grid.cell_of[particle] // grid.side, grid.cell_of[particle] % grid.side
  local near, tried, step = {}, 0, 0
  draw_sorted(add, grid, 10)
  for searched = math.max(row - 1, 0), math.min(row + 1, grid.side - 1) do
    step = step + 1
    for _, other in ipairs(search_row(add, grid, searched, across, step)) do
      local dx, dy = grid.x[other] - grid.x[particle], grid.y[other] - grid.y[particle]
      near[#near + 1] = other ~= particle and dx * dx + dy * dy <= grid.reach ^ 2 and other or nil
      tried = tried + (other ~= particle and 1 or 0)
    end
  end
  assert(#near == grid.out[particle], "the picture and the demo find different neighbours")
  add(circle(grid, particle, 2 * SIZE / grid.side,
             {stroke = hue_of(grid, grid.cell_of[particle])}))
  for _, other in ipairs(near) do
    add(circle(grid, other, DOT + 10, {stroke = page.INK, step = step + 1}))
  end
  local result = ("Of these %d others, %d are within reach: %s.")
    :format(tried, #near, table.concat(near, ", "))
  add(sentence(178 + 48 * step, result, step + 1, true))
  return ("Particle %d tries the particles of the cells around it. %s"):format(particle, result)
end

-- stage=cells and stage=search follow the particle that particle=N names.
return function(block, attributes)
  local stage = STAGES[attributes.stage or ""] or error("stage must be cells, sort or search", 0)
  local grid, shapes = read_grid(block[1]), {}
  local particle = tonumber(attributes.particle or 0)
  if not grid.cell_of[particle] then
    error(("%s has no particle %s"):format(block[1], attributes.particle), 0)
  end
  local function add(shape) shapes[#shapes + 1] = shape end
  for cell = 0, #grid.starts do
    draw_square(add, grid, cell, page.TROUGH)
  end
  local words = stage(add, grid, particle)
  draw_particles(add, grid)
  return {shapes = shapes, height = 430, demo = block[1],
          alt = ("%d particles in a grid of %d by %d cells. %s")
            :format(grid.count, grid.side, grid.side, words)}
end
