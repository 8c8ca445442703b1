-- The pandoc filter: reads a lecture as slides, fills in what they take from the gallery, and hands
-- them to the writer for the format. slides/README.md describes a lecture's Markdown.
package.path = PANDOC_SCRIPT_FILE:gsub("[^/]*$", "?.lua;") .. package.path
local counts, gallery = require("counts"), require("gallery")
local cells, listing, page = require("cells"), require("listing"), require("page")

-- Each takes the block's lines, its attributes and the space that it has, and returns an
-- exhibit: the slide's picture, listing or chart.
local EXHIBITS = {
  figure = gallery.figure,
  animation = gallery.animation,
  listing = listing.from_source,
  cpp = listing.from_block,
  output = listing.from_output,
  counts = counts.chart,
  values = cells.from_output,
  sketch = cells.from_sketch,
  boxes = require("boxes"),
  csr = require("csr"),
  grid = require("grid"),
  join = require("join"),
  roofline = require("roofline"),
}

local KINDS = {Predict = "predict", Answer = "answer", ["Worked example"] = "worked"}

local function make_exhibit(block, slide)
  if block.t ~= "CodeBlock" then
    return {block = block}
  end
  local make = EXHIBITS[block.classes[1] or ""]
  if not make then
    error("a code block must be an exhibit, such as `listing`: see slides/README.md", 0)
  end
  return make(gallery.lines(block.text), block.attributes, page.room(slide))
end

local function is_div(block, class)
  return block.t == "Div" and block.classes:includes(class)
end

-- A slide is a lead paragraph, one exhibit, a list under it, a closing paragraph and notes. Any may
-- be missing.
local function add_block(slide, block)
  if is_div(block, "steps") then
    slide.in_steps = true
    for _, inner in ipairs(block.content) do
      add_block(slide, inner)
    end
    return
  end
  local part = is_div(block, "notes") and "notes"
    or slide.exhibit and block.t:find("List$") and "list"
    or block.t ~= "Para" and "exhibit"
    or slide.exhibit and "closing"
    or "lead"
  if slide[part] then
    error(("'%s' has a second %s: give it a slide of its own"):format(slide.name, part), 0)
  end
  slide[part] = block
end

local function read_slides(blocks)
  local slides = {}
  for _, block in ipairs(blocks) do
    if block.t == "Header" then
      local name = pandoc.utils.stringify(block)
      slides[#slides + 1] = {title = block.content, name = name, kind = KINDS[name:match("^(.-):")]}
    else
      add_block(slides[#slides] or error("a lecture starts with a slide's heading", 0), block)
    end
  end
  return slides
end

local function fill_in(slide)
  local made, result = pcall(make_exhibit, slide.exhibit, slide)
  slide.exhibit = made and result or error(("in '%s': %s"):format(slide.name, result), 0)
end

-- A kit withholds the demos that answer its labs, so each slide's run comes with the deck, as a
-- page named by the slide's number. Returns its path from the deck.
local function save_replay(demo, number)
  local folder = os.getenv("REPLAYS")
  gallery.write(("%s/%d.html"):format(folder, number), gallery.read(gallery.replay(demo)))
  return ("%s/%d.html"):format(folder:match("[^/]*$"), number)
end

local function write(document)
  local slides = read_slides(document.blocks)
  for i, slide in ipairs(slides) do
    if slide.exhibit then
      fill_in(slide)
      slide.exhibit.replay = slide.exhibit.demo and save_replay(slide.exhibit.demo, i + 1)
    end
  end
  local writer = require(FORMAT == "pptx" and "write_pptx" or "write_html")
  return pandoc.Pandoc(writer(slides, document.meta), document.meta)
end

return {{Code = counts.inline}, {Pandoc = write}}
