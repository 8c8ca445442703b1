-- Slides for PowerPoint. Titles, paragraphs, tables and pictures go in pandoc's placeholders, as
-- reference.sh lays them out. Listings and diagrams are text boxes and shapes, for editing.
local gallery, listing, page = require("gallery"), require("listing"), require("page")
local MONOSPACE = '<a:latin typeface="Consolas"/>'
local last_id = 100

-- PowerPoint measures in English Metric Units.
local function emu(pixels)
  return math.floor(pixels * 9144000 / 1280 + 0.5)
end

local function hundredths_of_points(pixels)
  return math.floor(pixels * 56.25)
end

local function fill(colour)
  return colour and ('<a:solidFill><a:srgbClr val="%s"/></a:solidFill>'):format(colour)
    or "<a:noFill/>"
end

local function text_run(text, style)
  return ('<a:r><a:rPr lang="en-US" sz="%d" b="%d" noProof="1">%s%s</a:rPr><a:t>%s</a:t></a:r>')
    :format(hundredths_of_points(style.size), style.bold and 1 or 0, fill(style.ink or page.INK),
            style.code and MONOSPACE or "", page.escape(text))
end

local function shape(box, geometry, paint, body)
  local xml = '<p:sp><p:nvSpPr><p:cNvPr id="%d" name="Shape %d"%s/><p:cNvSpPr/><p:nvPr/>'
    .. '</p:nvSpPr><p:spPr><a:xfrm%s><a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/></a:xfrm>'
    .. '<a:prstGeom prst="%s"><a:avLst>%s</a:avLst></a:prstGeom>%s</p:spPr>%s</p:sp>'
  local alt = box.alt and (' descr="%s"'):format(page.escape(box.alt))
  -- A corner's radius is given in 100,000ths of the shorter side.
  local corner = geometry == "roundRect" and ('<a:gd name="adj" fmla="val %.0f"/>')
    :format(100000 * math.min(0.5, page.RADIUS / math.min(box.width, box.height)))
  last_id = last_id + 1
  return pandoc.RawBlock("openxml", xml:format(last_id, last_id, alt or "", box.flip or "",
    emu(page.LEFT + box.x), emu(box.y), emu(box.width), emu(box.height), geometry, corner or "",
    paint, body or ""))
end

local function text_body(paragraphs, inset)
  return ('<p:txBody><a:bodyPr wrap="square" lIns="%d" rIns="0" tIns="0" bIns="0" anchor="ctr"/>'
    .. '%s</p:txBody>'):format(emu(inset or 0), paragraphs)
end

local function paragraph(runs, align, spacing)
  local line_spacing = spacing
    and ('<a:lnSpc><a:spcPts val="%d"/></a:lnSpc>'):format(hundredths_of_points(spacing))
  return ('<a:p><a:pPr algn="%s">%s</a:pPr>%s</a:p>')
    :format(align and "l" or "ctr", line_spacing or "", runs)
end

local function arrow(part, top)
  local from, to = part.from, part.to
  local across, down = to[1] - from[1], to[2] - from[2]
  return shape({x = math.min(from[1], to[1]), y = top + math.min(from[2], to[2]),
                width = math.abs(across), height = math.abs(down),
                flip = (across < 0 and ' flipH="1"' or "") .. (down < 0 and ' flipV="1"' or "")},
    "line",
    ('<a:ln w="%d">%s<a:tailEnd type="%s"/></a:ln>')
      :format(emu(2.5), fill(part.stroke), part.headless and "none" or "triangle"))
end

local function box(part, top)
  local outline = part.stroke and ('<a:ln w="%d">%s</a:ln>'):format(emu(2.5), fill(part.stroke))
  return shape({x = part.x, y = top + part.y, width = part.width, height = part.height},
    part.circle and "ellipse" or part.fill and "roundRect" or "rect",
    fill(part.fill) .. (outline or ""),
    part.text and text_body(paragraph(text_run(part.text, part), part.align)))
end

local function add_listing(add, exhibit)
  local spacing, paragraphs = exhibit.size * listing.SPACING, {}
  local panel = {x = 0, y = page.TOP, width = page.WIDTH,
                 height = #exhibit.rows * spacing + 2 * listing.PADDING}
  add(shape(panel, "rect", fill(page.PANEL)))
  for i, row in ipairs(exhibit.rows) do
    local runs = {}
    for _, run in ipairs(row.runs) do
      if run.text ~= "" then
        runs[#runs + 1] = text_run(run.text, {size = exhibit.size, ink = run.ink, code = true})
      end
    end
    paragraphs[i] = paragraph(table.concat(runs), "left", spacing)
    if row.marked then
      local y = page.TOP + listing.PADDING + (i - 1) * spacing
      add(shape({x = 0, y = y, width = page.WIDTH, height = spacing}, "rect", fill(page.MARK)))
    end
  end
  add(shape(panel, "rect", fill(), text_body(table.concat(paragraphs), listing.PADDING)))
end

local function add_list(add, slide)
  local list, top = slide.list, page.TOP + page.room(slide).height + 4
  local columns = page.list_grid(list)
  for i, item in ipairs(list.content) do
    local marker = page.is_choices(list) and string.char(64 + i) .. ")"
      or list.t == "OrderedList" and i .. "." or "•"
    add(box({x = (i - 1) % columns * page.WIDTH / columns, y = (i - 1) // columns * page.LINE,
             width = page.WIDTH / columns, height = page.LINE, size = 25, align = "left",
             text = marker .. " " .. pandoc.utils.stringify(item)}, top))
  end
end

local function add_margins(add, slide, exhibit)
  local origin = exhibit.demo and "Live: " .. gallery.command(exhibit.demo) or exhibit.source
  add(slide.closing and box({x = 0, y = 0, width = page.WIDTH, height = 48, size = 26, bold = true,
    ink = page.HUES[1], align = "left", text = pandoc.utils.stringify(slide.closing)},
    page.CLOSING))
  add(origin and box({x = 0, y = 0, width = page.WIDTH, height = 30, size = 18, code = true,
    ink = page.MUTED, align = "left", text = origin}, page.FOOTER))
end

-- pandoc starts another slide for whatever follows a picture or a table, so those come last.
local function add_slide(add, slide)
  local exhibit = slide.exhibit or {}
  add(pandoc.Header(2, slide.title))
  add(slide.lead)
  if exhibit.block and exhibit.block.t ~= "Table" then
    add(exhibit.block)
  elseif exhibit.rows then
    add_listing(add, exhibit)
  end
  add(exhibit.is_alt_written and shape({x = 0, y = page.TOP, width = page.WIDTH, alt = exhibit.alt,
    height = page.room(slide).height}, "rect", fill()) or nil)
  for _, part in ipairs(exhibit.shapes or {}) do
    local top = page.TOP + (page.room(slide).height - exhibit.height) / 3
    add(part.from and arrow(part, top) or box(part, top))
  end
  if slide.list then
    add_list(add, slide)
  end
  add_margins(add, slide, exhibit)
  add(slide.notes)
  add(exhibit.draw and pandoc.Para({pandoc.Image({}, exhibit.draw("png"), exhibit.alt)})
    or exhibit.block and exhibit.block.t == "Table" and exhibit.block or nil)
end

return function(slides)
  local blocks = {}
  for _, slide in ipairs(slides) do
    add_slide(function(block) blocks[#blocks + 1] = block end, slide)
  end
  return blocks
end
