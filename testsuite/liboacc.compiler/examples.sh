#!/bin/bash
# The examples check their own answers.
# { dg-devices all }
# { dg-bundle yes }
"$BUILD/examples/saxpy" | grep '1000003 of 1000003'
"$BUILD/examples/heat" "a picture.bmp" | grep 'agrees'
test "$(wc -c <"a picture.bmp")" -eq $((54 + 3 * 4 * 256 * 256))
