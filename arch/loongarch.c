// LoongArch. objdump prints a branch's displacement, and its target only in the comment.
#include <elf.h>

#include "arch.h"

// Older C libraries do not define EM_LOONGARCH.
enum { MACHINE_LOONGARCH = 258 };

const struct arch arch_loongarch = {
	.name = "loongarch",
	.aliases = (const char *const[]){ "loong*", NULL },
	.elf_machines = { MACHINE_LOONGARCH },
	.boot_magic = { 0x38, { "\xcd\x23\x82\x81", 4 } },
	.idle_symbols = (const char *const[]){ "__arch_cpu_idle", NULL },
	.comment_chars = "#",
};
