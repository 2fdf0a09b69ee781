// Synopsys ARC. objdump prints a branch's displacement, and its target only in the comment.
#include <elf.h>

#include "arch.h"

const struct arch arch_arc = {
	.name = "arc",
	.aliases = (const char *const[]){ "arcv2", "arcompact", "arceb", NULL },
	.elf_machines = { EM_ARCV2, EM_ARC_COMPACT },
	.comment_chars = ";",
};
