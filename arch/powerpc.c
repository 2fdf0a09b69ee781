// PowerPC, 32 and 64 bit, in either byte order. Under the first 64-bit ABI a function's symbol
// names a descriptor, and its code has the same name after a dot.
#include <elf.h>

#include "rules.h"

static const struct arch_registers registers = {
	.count = 32,
	.perf_pc = 32,
	.stack_pointer = 1,
	.has_link = true,
	.link = 65,
	.perf_link = 36,
	.has_back_chain = true,
};

// A 64-bit call stub saves r2, loads the slot at an offset from it, and ends in a jump.
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	enum { TOC_BIAS = 0x8000, LONGEST = 10 };
	const uint32_t save = plt_word(code, 0, code->order);
	if (save != 0xf8410018 && save != 0xf8410028) // std r2,24(r1), or 40(r1)
		return 0;
	const uint32_t upper = plt_word(code, 1, code->order);
	const bool has_upper = (upper & 0xfc1f0000) == 0x3c020000; // addis rN,r2
	const uint32_t load = plt_word(code, 1 + has_upper, code->order);
	if ((load & 0xffe00003) != 0xe9800000) // ld r12
		return 0;
	*slot = code->got_section + TOC_BIAS + (uint64_t)sign_extend(load, 16) +
		(has_upper ? (uint64_t)sign_extend(upper, 16) << 16 : 0);
	for (size_t i = 2; i < LONGEST; i++) {
		const uint32_t word = plt_word(code, i, code->order);
		if (word == 0x4e800420 || (word & 0xfc000003) == 0x48000000) // bctr, b
			return 4 * (i + 1);
		if (word == 0x4e800421) // bctrl: a function's own call
			break;
	}
	return 0;
}

// The raw forms take their condition as an operand, in which 20 means always. `bcl 20,31` to the
// next instruction only reads the pc.
static void refine_raw(const void *state, struct instruction *instruction)
{
	(void)state;
	if (!span_is(operand(instruction, 0), "20"))
		return;
	instruction->flags &= (uint16_t)~FLAG_COND;
	if (span_is(instruction->mnemonic, "bcl"))
		instruction->kind = KIND_OTHER;
}

#define COND "{lt|le|eq|ge|gt|nl|ne|ng|so|ns|un|nu|t|f|dnz|dz|dnzt|dnzf|dzt|dzf}"
#define HINT "{|+|-}"
// A branch's name is b, its condition, where it goes, l if it links, and a if it is absolute.
#define BRANCHES(condition, flags, refine)                                                      \
	{ "b" condition HINT, KIND_JUMP, flags, refine },                                       \
		{ "b" condition "a" HINT, KIND_JUMP, (flags) | TRAIT_ABSOLUTE, refine },        \
		{ "b" condition "{l|la}" HINT, KIND_CALL, flags, refine },                      \
		{ "b" condition "lr" HINT, KIND_RET, flags, refine },                           \
		{ "b" condition "{ctr|tar}" HINT, KIND_JUMP, (flags) | FLAG_INDIRECT, refine }, \
	{                                                                                       \
		"b" condition "{lr|ctr|tar}l" HINT, KIND_CALL, (flags) | FLAG_INDIRECT, refine  \
	}

static const struct arch_rule rules[] = {
	BRANCHES("", 0, NULL),
	BRANCHES(COND, FLAG_COND, NULL),
	BRANCHES("c", FLAG_COND, refine_raw),
	{ "rfi rfid hrfid rfscv rfebb", KIND_RET, 0, NULL },
	{ "nop xnop pnop", KIND_NOP, 0, NULL },
	{ "lwsync stop", KIND_OTHER, 0, NULL },
	{ "{|f|v}mr{|.} mf* mt* {|p}l* {|p}st*", KIND_MOV, 0, NULL },
	{ 0 },
};

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = encoding->is_64 ? "powerpc:common64" : "powerpc:common",
		.code_order = encoding->order,
		.unit = 4,
		.is_reentrant = true,
	};
}

const struct arch arch_powerpc = {
	.name = "powerpc",
	.aliases = (const char *const[]){ "ppc*", "powerpc*", NULL },
	.names64 = (const char *const[]){ "*64*", NULL },
	.elf_machines = { EM_PPC64, EM_PPC },
	.plt_stub = plt_stub,
	.has_stubs_in_text = true,
	.has_small_data = true,
	.uimage_machines = { 7 },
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
	.rules = rules,
	.local_entry_offset = 8,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*-powerpc*", NULL },
};
