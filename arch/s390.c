// IBM Z. Big-endian; instructions take 2, 4 or 6 bytes; %r14 holds the return address by
// convention.
#include <elf.h>

#include "arch.h"

static const struct arch_registers registers = {
	.count = 16,
	.perf_pc = 33,
	.stack_pointer = 15,
	.has_link = true,
	.link = 14,
	.perf_link = 14,
};

const struct arch arch_s390 = {
	.name = "s390",
	.aliases = (const char *const[]){ "s390*", "systemz", NULL },
	.elf_machines = { EM_S390 },
	.boot_magic = { 0x10008, { "S390EP", 6 } },
	.relative_relocation = R_390_RELATIVE,
	.idle_symbols = (const char *const[]){ "psw_idle", "psw_idle_exit", NULL },
	.registers64 = &registers,
	.comment_chars = "#",
};
