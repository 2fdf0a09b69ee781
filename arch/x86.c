// x86, 32 and 64 bit. Instructions vary in length, and objdump prints prefixes as words of their
// own.
#include <elf.h>

#include "arch.h"

// DWARF and perf both number the registers in an order of their own.
static const struct arch_registers registers32 = {
	.count = 8,
	.perf_numbers = (const uint8_t[]){ 0, 2, 3, 1, 7, 6, 4, 5 },
	.perf_pc = 8,
	.stack_pointer = 4,
};

static const struct arch_registers registers64 = {
	.count = 16,
	.perf_numbers = (const uint8_t[]){ 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23 },
	.perf_pc = 8,
	.stack_pointer = 7,
};

const struct arch arch_x86 = {
	.name = "x86",
	.aliases = (const char *const[]){ "x86_64", "x86-64", "amd64", "i[3-6]86", "x32", NULL },
	.elf_machines = { EM_X86_64, EM_386 },
	.boot_magic = { 0x202, { "HdrS", 4 } },
	.idle_symbols =
		(const char *const[]){ "acpi_processor_ffh_cstate_enter", "amd_e400_idle",
				       "enter_idle", "exit_idle", "intel_idle", "intel_idle_ibrs",
				       "intel_idle_irq", "intel_idle_s2idle", "intel_idle_xstate",
				       "mwait_idle", "mwait_idle_with_hints", "xen_safe_halt",
				       NULL },
	// A guest also halts in these while it waits for a spinlock.
	.shared_wait_symbols = (const char *const[]){ "native_safe_halt", "pv_native_safe_halt",
						      "tdx_safe_halt", NULL },
	.registers32 = &registers32,
	.registers64 = &registers64,
	.comment_chars = "#",
};
