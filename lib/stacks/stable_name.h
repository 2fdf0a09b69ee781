// A function's name without the parts that change from one build to the next.
#pragma once

#include "base/span.h"

// Drops the suffixes of compiler-made copies, Rust's hash and OCaml's stamp.
struct span stable_name(struct span name);
