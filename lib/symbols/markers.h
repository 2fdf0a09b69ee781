// The sections of a kernel, as the marker symbols around them show.
#pragma once

#include "symbols/symtab.h"

// Gives each core symbol the innermost marked section that holds it. One that has a section
// already keeps it, unless that is .text, into which the linker merges .cpuidle.text and others.
struct error *symtab_mark_kernel_sections(struct symtab *table);
