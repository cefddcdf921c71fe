/* A libFuzzer target: each input is tried as every setting's value, and as Slurm's list of tasks.
 */
#include "base/settings.h"
#include "base/ranks.h"
#include "base/text.h"
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static char assignment[256] = "SLURM_STEP_TASKS_PER_NODE=";
  enum { NAME_SIZE = sizeof "SLURM_STEP_TASKS_PER_NODE" };
  struct text value = {0};
  text_add(&value, data, size);
  for (const struct setting *setting = settings; setting < settings + SETTING_COUNT; setting++) {
    uint64_t number = 0;
    struct error *error = setting_parse(setting, text_string(&value), &number);
    bool is_bounded = setting->kind == KIND_NUMBER || setting->kind == KIND_SWITCH;
    if (!error && is_bounded && (number < setting->least || number > setting->most)) abort();
    error_free(error);
  }
  (void)snprintf(assignment + NAME_SIZE, sizeof assignment - NAME_SIZE, "%s", text_string(&value));
  putenv(assignment);
  setenv("SLURM_NODEID", "3", 0);
  if (ranks_on_node() == 0) abort();
  text_free(&value);
  return 0;
}
