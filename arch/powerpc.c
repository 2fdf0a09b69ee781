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
};

// [std r2]; [addis r11 or r12, r2, high]; ld r12, low; mtctr r12. The table of contents, in r2,
// lies 0x8000 into the GOT. Code for POWER10 has one pld instead, which counts from itself.
static size_t call_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	size_t index = plt_word(code, 0, code->order) >> 16 == 0xf841;
	const uint32_t first = plt_word(code, index, code->order);
	const bool has_prefix = first >> 18 == 0x04100000 >> 18;
	const bool has_high = first >> 16 == 0x3d82 || first >> 16 == 0x3d62;
	const uint32_t load = plt_word(code, index + (has_prefix || has_high), code->order);
	if (has_prefix && load >> 16 == 0xe580)
		*slot = code->address + 4 * index +
			(uint64_t)sign_extend((uint64_t)first << 16 | (load & 0xffff), 34);
	else if (load >> 21 == 0xe9800000 >> 21 && (has_high || load >> 16 == 0xe982))
		*slot = code->got + 0x8000 +
			(uint64_t)((has_high ? sign_extend(first << 16, 32) : 0) +
				   sign_extend(load, 16));
	else
		return 0;
	index += 1u + (has_prefix || has_high);
	return plt_word(code, index, code->order) == 0x7d8903a6 ? 4 * (index + 2) : 0;
}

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
	.elf_machines = { EM_PPC64, EM_PPC },
	.plt_stub = plt_stub,
	.has_stubs_in_text = true,
	.has_small_data = true,
	.uimage_machines = { 7 },
	.descriptor_section = ".opd",
	.call_stub = call_stub,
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
