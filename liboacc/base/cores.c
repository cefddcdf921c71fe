#include "base/cores.h"
#include "base/ranks.h"
#include "base/text.h"
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned smaller(unsigned a, unsigned b) { return a < b ? a : b; }

static unsigned cores_in_mask(pid_t process) {
  cpu_set_t sets[8];
  if (sched_getaffinity(process, sizeof sets, sets) == 0)
    return (unsigned)CPU_COUNT_S(sizeof sets, sets);
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 0 ? (unsigned)online : 1;
}

static void add_file(struct text *text, const char *folder, const char *name) {
  struct text path = {0};
  text_printf(&path, "%s/%s", folder, name);
  error_free(text_add_file(text, text_string(&path)));
  text_free(&path);
}

/* Version 2 keeps "QUOTA PERIOD" in one file, version 1 in two.  No limit is "max" or -1. */
static unsigned quota_of(const char *folder) {
  struct text limit = {0};
  add_file(&limit, folder, "cpu.max");
  add_file(&limit, folder, "cpu.cfs_quota_us");
  add_file(&limit, folder, "cpu.cfs_period_us");
  char *rest = NULL;
  long quota = strtol(text_string(&limit), &rest, 10);
  long period = strtol(rest, NULL, 10);
  text_free(&limit);
  return quota > 0 && period > 0 ? (unsigned)((quota + period - 1) / period) : UINT_MAX;
}

/* The tightest quota from the group that follows MARKER in GROUPS up to the root at MOUNT. */
static unsigned quota_under(const char *mount, const char *groups, const char *marker) {
  const char *group = strstr(groups, marker);
  if (!group) return UINT_MAX;
  group += strlen(marker);
  struct text folder = {0};
  text_printf(&folder, "%s%.*s", mount, (int)strcspn(group, "\n"), group);
  unsigned quota = UINT_MAX;
  while (!folder.failed && strlen(folder.bytes) >= strlen(mount)) {
    quota = smaller(quota, quota_of(folder.bytes));
    *strrchr(folder.bytes, '/') = 0;
  }
  text_free(&folder);
  return quota;
}

static unsigned cgroup_quota(void) {
  struct text groups = {0};
  add_file(&groups, "/proc/self", "cgroup");
  const char *lines = text_string(&groups);
  unsigned quota = smaller(quota_under("/sys/fs/cgroup", lines, "0::"),
                           smaller(quota_under("/sys/fs/cgroup/cpu", lines, "cpu,cpuacct:"),
                                   quota_under("/sys/fs/cgroup/cpu", lines, ":cpu:")));
  text_free(&groups);
  return quota;
}

unsigned cores_available(void) {
  unsigned own = cores_in_mask(0);
  unsigned shared = cgroup_quota();
  int ranks = ranks_on_node();
  /* The launcher's mask is what the ranks divide, whether or not it has bound each to a part. */
  if (ranks > 1) shared = smaller(shared, cores_in_mask(getppid())) / (unsigned)ranks;
  return shared ? smaller(own, shared) : 1;
}
