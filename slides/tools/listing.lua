-- Excerpts of a gallery program's source, or of its output and report, as runs of coloured text.
local gallery, page = require("gallery"), require("page")
local listing = {SPACING = 1.36, PADDING = 18}
local LARGEST, SMALLEST, CHARACTER_WIDTH = 28, 18, 0.603

local KEYWORDS = {}
for word in ([[bool break const continue do else extern for if inline int long return static struct
  template class unsigned void volatile while size_t float double]]):gmatch("%S+") do
  KEYWORDS[word] = true
end

local function ink_of(word)
  local is_cuda = word:find("^__") or word:find("^cuda") or word:find("^atomic")
    or word:find("^%l+Idx$") or word:find("^%l+Dim$")
  return KEYWORDS[word] and page.HUES[1] or is_cuda and page.HUES[2] or page.INK
end

local function colour(line)
  local code, comment = line:match("^(.-)(//.*)$")
  local runs = {}
  for word, rest in (code or line):gmatch("([%w_]*)([^%w_]*)") do
    runs[#runs + 1] = {text = word, ink = ink_of(word)}
    runs[#runs + 1] = {text = rest, ink = page.INK}
  end
  runs[#runs + 1] = comment and {text = comment, ink = page.MUTED}
  return runs
end

local function find(lines, text, first, owner)
  for i = first, #lines do
    if lines[i]:find(text, 1, true) then
      return i
    end
  end
  error(("%s has no line with '%s'"):format(owner, text), 0)
end

-- The last line of the statement or definition that starts at a line.
local function statement_end(lines, first)
  local depth = 0
  for i = first, #lines do
    local code = lines[i]:gsub("//.*", "")
    depth = depth + select(2, code:gsub("{", "")) - select(2, code:gsub("}", ""))
    if depth == 0 and code:find("[;}]%s*$") then
      return i
    end
  end
  return #lines
end

-- A range is "TEXT", for the statement that starts on that line, or "TEXT ... TEXT".
local function cut(lines, range, owner)
  local from, to = range:match("^(.-) %.%.%. (.*)$")
  local first = find(lines, from or range, 1, owner)
  local kept, indent = {}, math.huge
  for i = first, to and find(lines, to, first, owner) or statement_end(lines, first) do
    if not lines[i]:find("warpreel_phase") and not lines[i]:find("#pragma unroll") then
      kept[#kept + 1] = lines[i]
      indent = math.min(indent, lines[i]:find("^[^#]") and lines[i]:find("%S") or indent)
    end
  end
  for i, line in ipairs(kept) do
    kept[i] = line:find("^#") and line or line:sub(indent)
  end
  return kept
end

local function fit(lines, room)
  local longest = 1
  for _, line in ipairs(lines) do
    longest = math.max(longest, utf8.len(line))
  end
  local size = math.floor(math.min(LARGEST,
    (room.width - 2 * listing.PADDING) / longest / CHARACTER_WIDTH,
    (room.height - 2 * listing.PADDING) / #lines / listing.SPACING))
  return size >= SMALLEST and size or error("the listing is too large to read: shorten it", 0)
end

-- After the first, each line of the block is a range, or "mark: TEXT" to highlight a line.
local function excerpt(text, block, room, paint)
  local source, lines, marked = gallery.lines(text), {}, {}
  for i = 2, #block do
    local mark = block[i]:match("^mark: (.*)$")
    if mark then
      local index = find(lines, mark, 1, "the listing")
      while marked[index] do
        index = find(lines, mark, index + 1, "the listing")
      end
      marked[index] = true
    else
      lines[#lines + 1] = #lines > 0 and "" or nil
      for _, line in ipairs(cut(source, block[i], block[1])) do
        lines[#lines + 1] = line
      end
    end
  end
  local rows = {}
  for i, line in ipairs(lines) do
    rows[i] = {runs = paint(line), marked = marked[i]}
  end
  return {rows = rows, size = fit(lines, room)}
end

function listing.from_source(block, _, room)
  local exhibit = excerpt(gallery.read("kernels/" .. block[1]), block, room, colour)
  exhibit.source = "kernels/" .. block[1]
  return exhibit
end

-- Code that the lecture itself holds. `mark` has the numbers of the lines to highlight.
function listing.from_block(lines, attributes, room)
  local rows = {}
  for i, line in ipairs(lines) do
    rows[i] = {runs = colour(line)}
  end
  for number in (attributes.mark or ""):gmatch("%d+") do
    (rows[tonumber(number)] or error("there is no line " .. number .. " to mark", 0)).marked = true
  end
  return {rows = rows, size = fit(lines, room)}
end

function listing.from_output(block, _, room)
  local text = gallery.output(block[1]) .. gallery.report(block[1]):gsub("kernels/[%w_]+/", "")
  local function plain(line) return {{text = line, ink = page.INK}} end
  local exhibit = excerpt(text, block, room, plain)
  exhibit.demo = block[1]
  return exhibit
end

return listing
