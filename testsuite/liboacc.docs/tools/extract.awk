# Writes each code sample of the Markdown files to PAGE-LINE.SUFFIX.  The declarations of a
# "<!-- given: ... -->" line before it go to PAGE-LINE.SUFFIX.given.
BEGIN { suffix["c"] = "c"; suffix["cpp"] = "cpp"; suffix["fortran"] = "f90"; suffix["opencl"] = "cl" }

fenced && /^ *```/ {
  if (sample) close(sample)
  fenced = 0
  sample = ""
  next
}
fenced {
  if (sample) print >sample
  next
}
/^ *```/ {
  fenced = 1
  sub(/^ *```/, "")
  if (!($0 in suffix)) next
  page = FILENAME
  gsub(/.*\/|\.md$/, "", page)
  sample = page "-" FNR "." suffix[$0]
  if (sub(/^ *<!-- given:/, "", previous) && sub(/--> *$/, "", previous)) print previous >(sample ".given")
}
NF { previous = $0 }
