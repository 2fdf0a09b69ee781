// PowerPC, 32 and 64 bit, in either byte order. Under the first 64-bit ABI a function's symbol
// names a descriptor, and its code has the same name after a dot.
#include <elf.h>

#include "arch.h"

static const struct arch_registers registers = {
	.count = 32,
	.perf_pc = 32,
	.stack_pointer = 1,
	.has_link = true,
	.link = 65,
	.perf_link = 36,
};

const struct arch arch_powerpc = {
	.name = "powerpc",
	.aliases = (const char *const[]){ "ppc*", "powerpc*", NULL },
	.elf_machines = { EM_PPC64, EM_PPC },
	.descriptor_section = ".opd",
	.relative_relocation = R_PPC64_RELATIVE,
	.idle_symbols = (const char *const[]){ "check_and_cede_processor", "dedicated_cede_loop",
					       "power7_idle_type", "ppc64_runlatch_off",
					       "__ppc64_runlatch_off",
					       "pseries_dedicated_idle_sleep", "pseries_lpar_idle",
					       "shared_cede_loop", "snooze_loop", NULL },
	// Ceding the processor is one hypercall among many.
	.shared_wait_symbols =
		(const char *const[]){ "plpar_hcall_norets", "plpar_hcall_norets_notrace", NULL },
	.registers32 = &registers,
	.registers64 = &registers,
	.leaf_caller = LEAF_CALLER_TWICE,
	.comment_chars = "#",
};
