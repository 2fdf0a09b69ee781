// 32-bit ARM. A32 and Thumb code share a file with literal pools; mapping symbols, or a function
// value's low bit, tell them apart.
#include <elf.h>

#include "arch.h"

static const struct arch_registers registers = {
	.count = 16,
	.perf_pc = 15,
	.stack_pointer = 13,
	.has_link = true,
	.link = 14,
	.perf_link = 14,
	.return_address_tags = 1,
};

const struct arch arch_arm = {
	.name = "arm",
	.aliases = (const char *const[]){ "armv*", "armhf", "armel", "armeb", "arm32", "sa110",
					  "thumb", NULL },
	.elf_machines = { EM_ARM },
	.mapping_letters = "atd",
	.code_mode_bits = 1,
	.boot_magic = { 0x24, { "\x18\x28\x6f\x01", 4 } },
	.idle_symbols = (const char *const[]){ "arm_cpuidle_simple_enter", "cpu_v6_do_idle",
					       "cpu_v7_do_idle", NULL },
	.registers32 = &registers,
	// objdump changed from the second to the first.
	.comment_chars = "@;",
	.skip_functions_char = '+',
};
