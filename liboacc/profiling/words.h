/* How the tools put things into words.  Any thread may call. */
#ifndef LIBOACC_PROFILING_WORDS_H
#define LIBOACC_PROFILING_WORDS_H
#include "core/queue.h"

/* Adds STRING in quotes, or null.  A byte that is not UTF-8 is taken for Latin-1. */
void add_json_string(struct text *, const char *string);
/* Adds "emulator 0, async 3". */
void add_queue_name(struct text *, const struct queue *);
/* Adds "1024x8 in groups of 64x4". */
void add_shape(struct text *, const struct launch *);
/* Adds "liboacc: ", and the rank in a job. */
void add_report_start(struct text *);
/* Writes the text to stderr in one piece, and frees it. */
void print_and_free(struct text *);
/* Creates the file that SETTING names; in a job, "run.json" becomes "run.RANK.json". */
MUST_USE struct error *create_output_file(int setting, int *descriptor);

#endif
