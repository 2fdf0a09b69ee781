// What a symbol's name and letter say about it. Nothing here needs more than a table's row, so a
// table gives the same answers as the file that it came from.
#pragma once

#include "symbols/symtab.h"

// A mapping symbol, an assembler's local label or a live-patch placeholder: part of a function.
bool name_is_label(struct span name);
// The bytes that x86 kernels put before a function.
bool name_is_padding(struct span name);
// Marks where something ends, so what follows is not its own.
bool name_is_end_marker(struct span name);
// Without a symbol version. `@plt` is none.
struct span name_without_version(struct span name);

// Of two symbols at one address, whether `a` is the better name. A total order.
bool symbol_is_preferred(const struct symbol *a, const struct symbol *b);
