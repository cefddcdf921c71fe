# Prints each table in Markdown, with ratios and targets.  Fails if a program did.

# A peer is COLUMN, COLUMN/CASE or COLUMN/CASE/TABLE.
function peer_value(table, name, text,    part, n) {
  n = split(text, part, "/")
  return median(n > 2 ? part[3] : table, part[1], n > 1 ? part[2] : name)
}

function cell(table, column, name,    key, value, against, measure, text, met) {
  value = median(table, column, name)
  if (value == "") return ""
  key = table SUBSEP column SUBSEP name
  if (!(key in relation)) {
    against = column == "floor" ? "" : median(table, "floor", name)
    return figure(value) (against ? " (" figure(value / against) "×)" : "")
  }
  measure = value
  if (peer[key] != "") {
    against = peer_value(table, name, peer[key])
    if (!against) return figure(value)
    measure = value / against
    text = figure(measure) "× " peer[key] ", "
    sub(/\/.*_pinned/, " pinned", text)
    sub(/\/[^,]*/, "", text)
  }
  met = relation[key] == "<=" ? measure <= bound[key] + 0 : measure >= bound[key] + 0
  targets++
  targets_met += met
  return figure(value) " (" text (relation[key] == "<=" ? "≤ " : "≥ ") bound[key] ")" (met ? "" : " **missed**")
}

# Counts characters whether or not this awk knows UTF-8.
function width(text) {
  gsub(/×|≤|≥|µ/, "x", text)
  return length(text)
}

function print_table(table,    rows, columns, r, c, name, grid, widest, line, padding) {
  rows = size[table " cases"]
  columns = size[table " columns"]
  grid[0, 0] = table
  for (c = 1; c <= columns; c++) grid[0, c] = item[table " columns", c]
  for (r = 1; r <= rows; r++) {
    name = item[table " cases", r]
    grid[r, 0] = name ", " (unit[table, name] == "us" ? "µs" : unit[table, name])
    for (c = 1; c <= columns; c++) grid[r, c] = cell(table, grid[0, c], name)
  }
  for (r = 0; r <= rows; r++)
    for (c = 0; c <= columns; c++)
      if (width(grid[r, c]) > widest[c]) widest[c] = width(grid[r, c])
  print ""
  for (r = 0; r <= rows; r++) {
    line = "|"
    for (c = 0; c <= columns; c++) {
      padding = sprintf("%" (widest[c] - width(grid[r, c]) + 1) "s", "")
      line = line " " grid[r, c] padding "|"
    }
    print line
    if (r > 0) continue
    line = "|"
    for (c = 0; c <= columns; c++) line = line sprintf("%" (widest[c] + 2) "s|", "")
    gsub(/ /, "-", line)
    print line
  }
}

END {
  for (t = 1; t <= size["tables"]; t++) print_table(item["tables", t])
  printf "\n%d of the %d targets measured are met.\n", targets_met, targets
  for (f = 1; f <= failures; f++) print "Failed: " failure[f]
  exit failures > 0
}
