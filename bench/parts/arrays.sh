#!/bin/bash
# A paired array's updates, beside pinned copies and a plain conversion loop.
have nvidia && [[ -x array/copies ]] || exit 0
export ACC_DEVICE_TYPE=nvidia
for column in floor liboacc; do measure arrays $column array/copies $column; done
