# Each part of the project has its rules in one file under mk/.  They all go into $(BUILD).
VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all clean
all:

include mk/config.mk mk/runtime.mk
include $(filter-out mk/config.mk mk/runtime.mk,$(sort $(wildcard mk/*.mk)))

clean:
	rm -rf $(BUILD)
