// Independent tasks that write no output, spread over the CPUs.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct error *task_fn(void *context, size_t index);

// Runs task(context, 0) to task(context, count - 1), and returns one of their errors, if any.
struct error *parallel_for(size_t count, task_fn *task, void *context);
