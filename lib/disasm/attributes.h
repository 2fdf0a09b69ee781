// libopcodes takes some settings only from the attributes of an ELF file.
#pragma once

#include <stdint.h>

#include "base/span.h"

// A descriptor of the least file that has this section of attributes, or -1.
int attributes_file(const char *name, struct span attributes, uint16_t elf_machine);
