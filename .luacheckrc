-- The Lua here is filters for pandoc, which provides these globals.
std = "lua53"
read_globals = {"pandoc", "FORMAT", "PANDOC_SCRIPT_FILE"}
max_line_length = 100
