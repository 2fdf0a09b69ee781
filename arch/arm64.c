// AArch64. Instructions are little-endian words whatever the data's order, and return addresses
// may carry a signature in their top bits.
#include <elf.h>

#include "arch.h"

static const struct arch_registers registers = {
	.count = 32,
	.perf_pc = 32,
	.stack_pointer = 31,
	.has_link = true,
	.link = 30,
	.perf_link = 30,
	.return_address_tags = 0xffff000000000000,
};

const struct arch arch_arm64 = {
	.name = "arm64",
	.aliases = (const char *const[]){ "aarch64*", NULL },
	.elf_machines = { EM_AARCH64 },
	.mapping_letters = "xd",
	.boot_magic = { 0x38, { "ARM\x64", 4 } },
	.relative_relocation = R_AARCH64_RELATIVE,
	.idle_symbols = (const char *const[]){ "cpu_do_idle", "psci_enter_idle_state", NULL },
	.registers64 = &registers,
	.leaf_caller = LEAF_CALLER_MISSING,
	.comment_chars = "/",
	.skip_functions_char = '+',
};
