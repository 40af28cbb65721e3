#include "base/linux/topology.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/files.h"

enum { LINE_BYTES = 256 };

/* The first line of a file, or an empty one. */
__attribute__((format(printf, 2, 3))) static char *read_line(char *line, const char *format, ...) {
  char path[RP_PATH_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof path, format, arguments);
  va_end(arguments);
  FILE *file = fopen(path, "re");
  if (!file || !fgets(line, LINE_BYTES, file)) line[0] = 0;
  if (file) fclose(file);
  return line;
}

/* The list is like "0-3,8". Tells how many it has, and whether one is among them. */
static size_t count_listed(const char *list, long wanted, bool *is_listed) {
  size_t count = 0;
  *is_listed = false;
  for (char *end = NULL; isdigit((unsigned char)*list); list = end + (*end == ',')) {
    const long first = strtol(list, &end, 10),
               last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    count += last >= first ? (size_t)(last - first) + 1 : 0;
    *is_listed |= wanted >= first && wanted <= last;
  }
  return count;
}

/* The first processor is a little one where there are both kinds. Its size is like "512K". */
size_t rp_listed_l2_bytes(const char *devices) {
  char line[LINE_BYTES];
  bool is_listed;
  const size_t kb =
      strtoul(read_line(line, "%s/system/cpu/cpu0/cache/index2/size", devices), NULL, 10);
  const size_t sharers = count_listed(
      read_line(line, "%s/system/cpu/cpu0/cache/index2/shared_cpu_list", devices), 0, &is_listed);
  return rp_size_multiply(kb, 1024) / RP_MAX(sharers, 1);
}

/* Arm's cores have a capacity. Intel's small ones are listed for their performance counters. */
bool rp_listed_cores_differ(const char *devices, int first_processor, int last_processor) {
  char first[LINE_BYTES], last[LINE_BYTES];
  bool first_is_small, last_is_small;
  count_listed(read_line(first, "%s/cpu_atom/cpus", devices), first_processor, &first_is_small);
  count_listed(first, last_processor, &last_is_small);
  return first_is_small != last_is_small ||
         strcmp(read_line(first, "%s/system/cpu/cpu%d/cpu_capacity", devices, first_processor),
                read_line(last, "%s/system/cpu/cpu%d/cpu_capacity", devices, last_processor)) != 0;
}
