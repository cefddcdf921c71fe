# Reads targets.txt, then results.txt, for report.awk and chart.awk.
# A result is "TABLE COLUMN CASE VALUE UNIT", or "TABLE COLUMN ! why it failed".

# Numbers NAME within LIST in the order of first sight.
function enlist(list, name) {
  if ((list, name) in listed) return
  listed[list, name] = 1
  item[list, ++size[list]] = name
}

# Of the rounds.  Empty when it was not measured.
function median(table, column, name,    key, n, i, j, sorted, value) {
  key = table SUBSEP column SUBSEP name
  if (!(key in samples)) return ""
  n = samples[key]
  for (i = 1; i <= n; i++) {
    value = sample[key, i]
    for (j = i; j > 1 && sorted[j - 1] > value; j--) sorted[j] = sorted[j - 1]
    sorted[j] = value
  }
  return (sorted[int((n + 1) / 2)] + sorted[int(n / 2) + 1]) / 2
}

function figure(value) {
  return sprintf(value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value)
}

/^(#|$)/ { next }

FILENAME == ARGV[1] {
  for (i = split($3, names, ","); i; i--) {
    relation[$1, $2, names[i]] = $4
    bound[$1, $2, names[i]] = $5
    peer[$1, $2, names[i]] = $6
  }
  next
}

$3 == "!" {
  failure[++failures] = $0
  next
}

{
  enlist("tables", $1)
  enlist($1 " columns", $2)
  enlist($1 " cases", $3)
  unit[$1, $3] = $5
  sample[$1, $2, $3, ++samples[$1, $2, $3]] = $4 + 0
}
