// What the kernel's frame-pointer walk gets wrong about the caller of a leaf.
#pragma once

#include "samples/sites.h"

struct error *mend_chain(const struct walk *walk, struct frames *frames);
