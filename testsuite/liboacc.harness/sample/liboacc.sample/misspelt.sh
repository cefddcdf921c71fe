#!/bin/bash
# { dg-outptu "anything" }
