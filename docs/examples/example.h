/* What the longer examples share: a handle, and memory of its back end. Any error ends the program. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <bdsolve.h>
#include <stdio.h>
#include <stdlib.h>

static bdHandle_t handle;

static inline void check(bdStatus_t status) {
  if (status == BD_STATUS_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", bdGetStatusString(status), bdGetLastErrorMessage(handle));
  exit(1);
}

static inline void* allocate(size_t bytes) {
  void* pointer = NULL;
  check(bdMalloc(handle, &pointer, bytes));
  return pointer;
}

static inline void* upload(const void* data, size_t bytes) {
  void* pointer = allocate(bytes);
  check(bdMemcpy(handle, pointer, data, bytes));
  return pointer;
}

/* Waits for the result, copies it to the host and frees it. */
static inline void take_back(void* data, void* pointer, size_t bytes) {
  check(bdMemcpy(handle, data, pointer, bytes));
  check(bdFree(handle, pointer));
}

#endif
