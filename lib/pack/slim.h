// A separate debug file as a pack stores it. It lacks the DWARF that only debuggers read, such as
// where variables are. The rest is not compressed: the pack's zstd makes it smaller than zlib did,
// and gives it back several times as fast.
#pragma once

#include "base/buffer.h"
#include "elf/file.h"

// `copy` starts empty. A file that cannot be slimmed is copied as it is. A
// checksum of the file no longer fits, so it must be found by build id.
void slim_debug_file(const struct elf_file *elf, struct buffer *copy);
