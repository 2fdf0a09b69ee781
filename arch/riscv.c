// RISC-V, 32 and 64 bit. The registers a0 to a7 look like hex numbers.
#include <elf.h>

#include "arch.h"

// perf puts the pc where the zero register would be.
static const struct arch_registers registers = {
	.count = 32,
	.perf_pc = 0,
	.stack_pointer = 2,
	.has_link = true,
	.link = 1,
	.perf_link = 1,
};

const struct arch arch_riscv = {
	.name = "riscv",
	.aliases = (const char *const[]){ "riscv*", NULL },
	.elf_machines = { EM_RISCV },
	.mapping_letters = "xd",
	.boot_magic = { 0x38, { "RSC\x05", 4 } },
	.relative_relocation = R_RISCV_RELATIVE,
	.idle_symbols = (const char *const[]){ "cpu_do_idle", NULL },
	.registers32 = &registers,
	.registers64 = &registers,
	.comment_chars = "#",
};
