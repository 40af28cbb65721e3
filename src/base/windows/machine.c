#include "base/machine.h"

#include <stdlib.h>

#include "base/windows/win32.h"

/* The mask is empty for a process that spans several groups of 64 processors. */
size_t rp_machine_processors(void) {
  DWORD_PTR own, all;
  if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own)
    return (size_t)__builtin_popcountll(own);
  const DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return count ? count : 1;
}

uint64_t rp_machine_memory(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

size_t rp_machine_l2_bytes(void) { return 0; }

/* Every core has the efficiency class 0 unless they differ. */
bool rp_machine_has_mixed_cores(void) {
  DWORD bytes = 0;
  GetLogicalProcessorInformationEx(RelationProcessorCore, NULL, &bytes);
  char *list = malloc(bytes);
  bool are_mixed = false;
  if (list && GetLogicalProcessorInformationEx(RelationProcessorCore, (void *)list, &bytes)) {
    const SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX *core;
    for (DWORD at = 0; at < bytes; at += core->Size) {
      core = (const void *)(list + at);
      are_mixed |= core->Processor.EfficiencyClass > 0;
    }
  }
  free(list);
  return are_mixed;
}

/* NEON is a part of 64-bit Arm. */
rp_cpu_features rp_machine_arm_features(void) { return RP_CPU_NEON; }

/* A Windows that saves the tiles needs no request. */
bool rp_machine_permits_amx(void) { return true; }
