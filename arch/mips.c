// MIPS, 32 and 64 bit, in either byte order. Branches have a delay slot.
#include <elf.h>

#include "arch.h"

const struct arch arch_mips = {
	.name = "mips",
	.aliases = (const char *const[]){ "mips*", NULL },
	.elf_machines = { EM_MIPS },
	.code_mode_bits = 1,
	.idle_symbols = (const char *const[]){ "__r4k_wait", "r4k_wait", "r4k_wait_irqoff", NULL },
	.comment_chars = "#",
};
