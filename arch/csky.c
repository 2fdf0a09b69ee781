// C-SKY. Instructions take 2 or 4 bytes, with literal pools between them.
#include <elf.h>

#include "arch.h"

const struct arch arch_csky = {
	.name = "csky",
	.aliases = (const char *const[]){ "c-sky", NULL },
	.elf_machines = { EM_CSKY },
	.mapping_letters = "td",
	.comment_chars = "/",
};
