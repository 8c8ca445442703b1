-- Slides as the sections of one page, for deck.css and deck.js. With the metadata `handout`, it has
-- no animations and no notes, and its answers come last.
local gallery, listing, page = require("gallery"), require("listing"), require("page")
local escape = page.escape

local function svg_arrow(shape)
  local x, y, to_x, to_y = shape.from[1], shape.from[2], shape.to[1], shape.to[2]
  local angle = math.deg(math.atan(to_y - y, to_x - x))
  local length = math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
  local transform = 'transform="translate(%.1f %.1f) rotate(%.1f)"'
  local shaft = ('<path d="M0 0H%.1f" stroke="#%s" stroke-width="2.5" %s/>')
    :format(length - (shape.headless and 0 or 8), shape.stroke, transform:format(x, y, angle))
  return shape.headless and shaft or shaft .. ('<path d="M0 0l-12 -6v12z" fill="#%s" %s/>')
    :format(shape.stroke, transform:format(to_x, to_y, angle))
end

local function svg_rectangle(shape)
  local radius = math.min(shape.circle and math.huge or page.RADIUS, shape.height / 2,
                          shape.width / 2)
  return ('<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%.1f" fill="%s"%s/>')
    :format(shape.x, shape.y, shape.width, shape.height, radius,
            shape.fill and "#" .. shape.fill or "none",
            shape.stroke and (' stroke="#%s" stroke-width="2.5"'):format(shape.stroke) or "")
end

local function svg_text(shape)
  local x = shape.x + (shape.align and 0 or shape.width / 2)
  local y = shape.y + shape.height / 2 + shape.size * 0.36
  return ('<text x="%.1f" y="%.1f" font-size="%d" fill="#%s" class="%s %s %s">%s</text>')
    :format(x, y, shape.size, shape.ink or page.INK, shape.align or "middle",
            shape.bold and "bold" or "", shape.code and "code" or "", escape(shape.text))
end

local function svg_box(shape)
  return ((shape.fill or shape.stroke) and svg_rectangle(shape) or "")
    .. (shape.text and svg_text(shape) or "")
end

local function diagram(exhibit)
  local parts = {('<svg class="diagram" role="img" aria-label="%s" viewBox="0 0 %d %.0f">')
    :format(escape(exhibit.alt), page.WIDTH, exhibit.height)}
  for _, shape in ipairs(exhibit.shapes) do
    local svg = shape.from and svg_arrow(shape) or svg_box(shape)
    parts[#parts + 1] = ('<g data-step="%d">%s</g>'):format(shape.step or 0, svg)
  end
  return table.concat(parts, "\n") .. "</svg>"
end

local function code(exhibit)
  local parts = {('<pre style="font-size:%dpx;line-height:%g;padding:%dpx 0">')
    :format(exhibit.size, listing.SPACING, listing.PADDING)}
  for _, row in ipairs(exhibit.rows) do
    parts[#parts + 1] = ('<span class="line%s">'):format(row.marked and " marked" or "")
    for _, run in ipairs(row.runs) do
      parts[#parts + 1] = run.ink == page.INK and escape(run.text)
        or ('<span style="color:#%s">%s</span>'):format(run.ink, escape(run.text))
    end
    parts[#parts + 1] = "\n</span>"
  end
  return table.concat(parts) .. "</pre>"
end

-- deck.js replaces the still picture with the animation when the slide is shown.
local function picture(exhibit, is_handout)
  local still = gallery.read(exhibit.draw("svg")):gsub("^<%?xml.-%?>\n", "")
  local animation = exhibit.animate and not is_handout and gallery.read(exhibit.animate())
  local attribute = animation and (' data-animation="%s"'):format((animation:gsub('[&"]', escape)))
  return ('<div class="picture" role="img" aria-label="%s"%s>%s</div>')
    :format(escape(exhibit.alt), attribute or "", still)
end

local function footer(exhibit, number, is_handout)
  local link = exhibit.demo and not is_handout
    and (' <a href="%s" target="_blank">Replay</a>'):format(escape(exhibit.replay))
  local text = exhibit.demo
    and ("<b>Live</b> <code>%s</code>%s"):format(escape(gallery.command(exhibit.demo)), link or "")
    or exhibit.source and "<b>From</b> <code>" .. escape(exhibit.source) .. "</code>" or ""
  return ('<footer><span>%s</span><span class="progress"></span><span>%d</span></footer>')
    :format(text, number)
end

local function add_slide(blocks, slide, number, is_handout)
  local function add(part)
    blocks[#blocks + 1] = type(part) == "string" and pandoc.RawBlock("html", part) or part
  end
  local exhibit = slide.exhibit or {}
  add(('<section class="slide %s %s">'):format(slide.kind or "", slide.in_steps and "steps" or ""))
  add(pandoc.Header(2, slide.title))
  add(slide.lead and pandoc.Div({slide.lead}, pandoc.Attr("", {"lead"})))
  add('<div class="exhibit">')
  add(exhibit.block or exhibit.draw and picture(exhibit, is_handout)
    or exhibit.shapes and diagram(exhibit) or exhibit.rows and code(exhibit) or nil)
  add("</div>")
  add(slide.list and pandoc.Div({slide.list},
    pandoc.Attr("", {"list"}, {style = "--columns:" .. page.list_grid(slide.list)})))
  add(slide.closing and pandoc.Div({slide.closing}, pandoc.Attr("", {"closing"})))
  add(not is_handout and slide.notes or nil)
  add(footer(exhibit, number, is_handout) .. "</section>")
end

local function cover(meta)
  local function text(name) return escape(pandoc.utils.stringify(meta[name])) end
  local room = {width = page.WIDTH, height = 390}
  local alt = meta["cover-alt"] and text("cover-alt")
    or error("say what the cover shows: add cover-alt to the lecture's header", 0)
  local figure = gallery.figure({meta.cover[1].text}, {text = 100, alt = alt}, room)
  local html = '<section class="slide cover"><header><p>%s</p><h1>%s</h1></header>'
    .. '<div class="exhibit">%s</div></section>'
  return pandoc.RawBlock("html", html:format(text("subtitle"), text("title"), picture(figure)))
end

return function(slides, meta)
  local blocks, answers = {cover(meta)}, {}
  for i, slide in ipairs(slides) do
    local is_moved = meta.handout and slide.kind == "answer"
    add_slide(is_moved and answers or blocks, slide, i + 1, meta.handout)
  end
  return table.move(answers, 1, #answers, #blocks + 1, blocks)
end
