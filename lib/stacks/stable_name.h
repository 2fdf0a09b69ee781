// Names without the parts that change from one build or run to the next.
#pragma once

#include "base/span.h"

// Drops the suffixes of compiler-made copies, Rust's hash and OCaml's stamp. The label of unnamed
// JIT code, which is its object's name in brackets, becomes JIT_LABEL.
struct span stable_name(struct span name);

#define JIT_LABEL "[jit]"

// A JIT map, or a file of `perf inject --jit`. Both are named after a process.
bool is_jit_object(struct span path);

static inline struct span stable_object(struct span path)
{
	return is_jit_object(path) ? SPAN(JIT_LABEL) : path;
}
