#!/bin/bash
# The profile's JSON and the trace, on each device.
# { dg-devices all }
# { dg-require command:python3 }
# shellcheck source=/dev/null
. "$AREA/support/build.sh"
OACC_PROFILE_JSON=$PWD/profile.json OACC_TRACE=$PWD/trace.json workload
python3 "$AREA/support/verify.py" profile profile.json
python3 "$AREA/support/verify.py" trace trace.json
