// Code that no call frame information describes, but that can be told by its place or its bytes.
#pragma once

#include "arch.h"
#include "object/object.h"

// A linker's stub on the way to another object. Where calls link, it has no frame.
bool is_in_stub(const struct object *object, uint64_t address);
// Among the first few instructions of a program or a dynamic linker, which nothing called.
bool is_near_entry(const struct object *object, uint64_t address, uint64_t *entry);
// The trampoline that `pc` is in or has just run to its end, or NULL. A handler's return address
// can only be its start.
const struct arch_trampoline *find_trampoline(const struct object *object,
					      const struct arch_registers *registers, uint64_t pc,
					      bool is_return_address);
