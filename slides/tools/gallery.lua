-- Runs the gallery's programs. What they make is kept in $WORK, for the lecture's other formats.
local gallery = {}
local WARPREEL, WORK = os.getenv("WARPREEL"), os.getenv("WORK")

function gallery.lines(text)
  local lines = {}
  for line in (text:gsub("\n$", "") .. "\n"):gmatch("(.-)\n") do
    lines[#lines + 1] = line
  end
  return lines
end

function gallery.read(path)
  local file = assert(io.open(path))
  local text = file:read("a")
  file:close()
  return text
end

local function quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

-- A demo is written as after `warpreel demo`. Options go before its "-- SIZE".
local function with_options(demo, options)
  local before, size = demo:match("^(.-)( %-%- .*)$")
  return ("%s %s%s"):format(before or demo, options, size or "")
end

local function with_all_stops(demo)
  return (demo:gsub(" %-%-stops %d+", ""))
end

-- The command that shows a demo live. Counts and branches depend on the compiler.
function gallery.command(demo)
  return "warpreel demo " .. with_options(with_all_stops(demo), "--compiler clang")
end

function gallery.write(path, text)
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  assert(file:close())
end

-- Returns the path that is kept for a key, and whether its file has been made.
local function find(key, extension)
  local path = ("%s/%s.%s"):format(WORK, pandoc.utils.sha1(key):sub(1, 12), extension)
  local file = io.open(path)
  return path, file and file:close()
end

-- What a command prints. It runs once for all of the lecture's formats.
function gallery.pipe(command, arguments, input)
  local path, is_made = find(command .. table.concat(arguments, "\0") .. input, "txt")
  if not is_made then
    gallery.write(path, pandoc.pipe(command, arguments, input))
  end
  return gallery.read(path)
end

-- Returns the path of the file made. The standard output and error are beside it, in .out and .log.
local function run(demo, options, extension)
  local path, is_made = find(demo .. options, extension)
  if is_made then
    return path
  end
  local words = with_options(demo, ("%s --compiler clang -o %s"):format(options, quote(path)))
  if not os.execute(("%s demo %s >%s 2>%s"):format(quote(WARPREEL), words, quote(path .. ".out"),
                                                   quote(path .. ".log"))) then
    error(("`%s` failed:\n%s"):format(gallery.command(demo), gallery.read(path .. ".log")), 0)
  end
  return path
end

-- The path of a page that shows what the demo's command does, and needs only a browser.
function gallery.replay(demo)
  return run(with_all_stops(demo), "", "html")
end

function gallery.output(demo)
  return gallery.read(run(demo, "", "reel") .. ".out")
end

function gallery.report(demo, ...)
  return gallery.pipe(WARPREEL, {"report", run(demo, "", "reel"), ...}, "")
end

-- The numbers that a program printed after a name.
function gallery.row(demo, name)
  for _, line in ipairs(gallery.lines(gallery.output(demo))) do
    if line:sub(1, #name + 1) == name .. " " then
      local numbers = {}
      for number in line:sub(#name + 1):gsub("%.%.%..*", ""):gmatch("%-?%d+") do
        numbers[#numbers + 1] = tonumber(number)
      end
      return numbers
    end
  end
  error(("%s printed no row called '%s'"):format(demo, name), 0)
end

function gallery.alt(attributes)
  return attributes.alt ~= "" and attributes.alt
    or error('say what the picture shows, for those who cannot see it: add alt="..."', 0)
end

-- The exhibit's `draw` returns the path of the picture in a format. A PNG is drawn at double size.
local function picture(demo, attributes, room)
  local height = tonumber(attributes.height) or room.height
  local function draw(extension, from)
    local scale = extension == "png" and 2 or 1
    local options = ("--bare --size %dx%d --text %s")
      :format(scale * room.width, scale * height, attributes.text or 160)
    return run(from or demo, options, extension)
  end
  return {draw = draw, demo = demo, alt = gallery.alt(attributes)}
end

function gallery.figure(lines, attributes, room)
  return picture(lines[1], attributes, room)
end

-- On paper an animation is one picture: that of its second line, or else the demo's default one.
function gallery.animation(lines, attributes, room)
  local exhibit = picture(lines[2] or lines[1], attributes, room)
  exhibit.demo = lines[1]
  exhibit.animate = function() return exhibit.draw("html", lines[1]) end
  return exhibit
end

return gallery
