// One line of a symbol table in text. Names point into the line.
#pragma once

#include "symbols/symtab.h"

// [ADDRESS [SIZE]] TYPE NAME, then perhaps [MODULE]. `module` is left alone if there is none.
bool parse_nm_line(struct span line, struct symbol *symbol, struct span *module);
// START SIZE NAME
bool parse_jit_line(struct span line, struct symbol *symbol);
