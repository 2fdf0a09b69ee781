// Symbol tables as text: kallsyms, System.map, nm's output, JIT maps and our own rows.
#pragma once

#include "symbols/symtab.h"

// Text, as far as its start shows; not yet a symbol table.
bool looks_like_text(struct span bytes);

// Names point into `text`. After an error, which names `file` and the line, the table holds the
// symbols before it.
struct error *symtab_read_text(struct span text, const char *file, struct symtab *table);
