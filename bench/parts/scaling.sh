#!/bin/bash
# What a million of something cost, beside a hundred thousand.
device=emulator
have nvidia && device=nvidia
ACC_DEVICE_TYPE=$device measure tenfold "$device" runtime/scaling
