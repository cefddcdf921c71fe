# Draws the times of the gpu table as an SVG chart of ratios to the floor.  From this folder:
#   awk -f results.awk -f chart.awk targets.txt results.txt >chart.svg

function x_of(ratio) {
  ratio = ratio < LEAST ? LEAST : ratio > MOST ? MOST : ratio
  return LEFT + SPAN * log(ratio / LEAST) / log(MOST / LEAST)
}

function label(x, y, anchor, text) {
  printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, text
}

function box(x, y, w, colour) {
  printf "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y, w, BAR - 1, colour
}

function draw_case(name, y,    s, value, ratio) {
  label(LEFT - 8, y + SERIES * BAR / 2 + 3, "end", name)
  for (s = 1; s <= SERIES; s++) {
    value = median("gpu", column[s], name)
    if (value == "") continue
    ratio = value / median("gpu", "floor", name)
    box(LEFT, y + (s - 1) * BAR, x_of(ratio) - LEFT, colour[s])
    label(x_of(ratio) + 4, y + s * BAR - 2, "start", figure(ratio) "×")
  }
}

END {
  LEFT = 130; SPAN = 560; TOP = 56; BAR = 12; LEAST = 0.5; MOST = 64
  SERIES = split("plugin stock libgomp", column, " ")
  split("#0072b2 #56b4e9 #e69f00", colour, " ")
  split("oacc-gcc|stock GCC on liboacc|stock GCC on libgomp", title, "|")
  for (i = 1; i <= size["gpu cases"]; i++) {
    name = item["gpu cases", i]
    if (unit["gpu", name] ~ /^[mun]s$/ && median("gpu", "floor", name)) shown[++rows] = name
  }
  if (!rows) {
    print "chart.awk: the results have no times from a GPU" >"/dev/stderr"
    exit 1
  }
  row = SERIES * BAR + 8
  bottom = TOP + rows * row
  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", LEFT + SPAN + 60, bottom + 24
  print " font-family=\"sans-serif\" font-size=\"11\" fill=\"#222\">"
  print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
  label(LEFT, 16, "start", "Time as a multiple of hand-written CUDA's, on a log scale. Shorter is better.")
  for (s = 1; s <= SERIES; s++) {
    box(LEFT + 170 * (s - 1), 28, BAR, colour[s])
    label(LEFT + 170 * (s - 1) + BAR + 5, 38, "start", title[s])
  }
  for (ratio = LEAST; ratio <= MOST; ratio *= 2) {
    printf "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", x_of(ratio), TOP - 6, bottom, ratio == 1 ? "#888" : "#e4e4e4"
    label(x_of(ratio), bottom + 14, "middle", ratio "×")
  }
  for (i = 1; i <= rows; i++) draw_case(shown[i], TOP + (i - 1) * row)
  print "</svg>"
}
