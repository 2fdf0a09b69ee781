// Nearly every line of a 64-bit kernel's table is 16 digits, a letter and one word.
#pragma once

#include "symbols/symtab.h"

// Takes a run of those from the text, as far as there is room, and returns how many.
size_t take_usual_lines(struct span *text, struct symbol *symbols, size_t room);
// The same into a table, on several threads if the text is long. It costs a pass over all of that.
struct error *add_usual_lines(struct span *text, struct symtab *table);
