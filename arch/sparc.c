// SPARC, 32 and 64 bit. Branches have a delay slot, and take `,a` and `,pn` suffixes.
#include <elf.h>

#include "arch.h"

const struct arch arch_sparc = {
	.name = "sparc",
	.aliases = (const char *const[]){ "sparc*", "sun4*", NULL },
	.elf_machines = { EM_SPARCV9, EM_SPARC, EM_SPARC32PLUS },
	.comment_chars = "!",
};
