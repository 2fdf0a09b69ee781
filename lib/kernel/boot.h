// Boot containers whose header says where the kernel is. In others, it has to be searched for.
#pragma once

#include "base/error.h"
#include "elf/file.h"

// What the container holds, which may be compressed or another container. Left alone if `image` is
// no such container.
struct error *boot_payload(struct span image, struct span *payload);

// The architecture that the image's header shows, or NULL.
const struct arch *boot_arch(struct span image);

// The part of an ELF file that may hold a compressed kernel; empty for any usual program.
struct span boot_elf_payload(const struct elf_file *file);
