-- The dimensions and colours of a slide, in the pixels of a 1280 by 720 page. deck.css and
-- reference.sh lay out the same page.
local page = {
  LEFT = 56, WIDTH = 1168, TOP = 178, CLOSING = 622, FOOTER = 676, LINE = 40, RADIUS = 7,
  INK = "1b2230", MUTED = "5d6880", PAPER = "ffffff", PANEL = "f4f6fa", RULE = "d0d6e1",
  TROUGH = "e8ebf1", MARK = "fdf0b8",
  -- The viewer's colours, which are those of Okabe and Ito.
  HUES = {"0072b2", "c75000", "00845f", "a8508a"},
}

function page.is_choices(list)
  return list.t == "OrderedList" and list.style == "UpperAlpha"
end

-- The columns and rows of the list under an exhibit. Short choices stand side by side.
function page.list_grid(list)
  local count, longest = #list.content, 0
  for _, item in ipairs(list.content) do
    longest = math.max(longest, utf8.len(pandoc.utils.stringify(item)))
  end
  for _, columns in ipairs(page.is_choices(list) and {count, 2} or {}) do
    if 14 * longest + 60 <= page.WIDTH / columns then
      return columns, math.ceil(count / columns)
    end
  end
  return 1, count
end

-- The space for a slide's exhibit.
function page.room(slide)
  local rows = slide.list and select(2, page.list_grid(slide.list)) or 0
  local bottom = (slide.closing and page.CLOSING or page.FOOTER) - rows * page.LINE
  return {width = page.WIDTH, height = bottom - page.TOP - 8}
end

-- The colour of the group with this number, from 0.
function page.hue(group)
  return page.HUES[group % #page.HUES + 1]
end

function page.escape(text)
  return (text:gsub('[&<>"]', {["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;"}))
end

return page
