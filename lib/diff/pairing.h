// perf adds modifiers to its default event: `p` or `P` for precision, and `H` for the host.
#pragma once

#include "diff/comparison.h"

// Makes one event, under the later name, of two that differ only in those. It takes only events
// that are on one side, since a capture may have an event at two precisions.
struct error *pair_events(struct comparison *comparison);
