#!/bin/bash
# { dg-require command:no-such-command }
exit 1
