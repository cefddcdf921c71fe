#!/bin/bash
# The hand-written examples come out clean.
# { dg-devices nvidia emulator }
# { dg-bundle yes }
for example in saxpy heat; do
  OACC_CHECK=1 "$BUILD/examples/$example" 2>report
  test "$(cat report)" = "liboacc: check: 0 mistakes found"
done
