// MIPS, 32 and 64 bit, in either byte order. Branches have a delay slot.
#include <elf.h>

#include "rules.h"

// Only code that is not position-independent has stubs: lui t7; lw or ld t9, low(t7); and two more.
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	const uint32_t upper = plt_word(code, 0, code->order),
		       load = plt_word(code, 1, code->order);
	if (upper >> 16 != 0x3c0f || (load >> 16 != 0x8df9 && load >> 16 != 0xddf9))
		return 0;
	*slot = (uint32_t)((upper << 16) + sign_extend(load, 16));
	return MIN(16u, code->bytes.size);
}

static void refine_register(const void *state, struct instruction *instruction)
{
	(void)state;
	struct span through = operand(instruction, 0);
	span_eat(&through, "$");
	if (span_is(through, "ra") || span_is(through, "31"))
		instruction->kind = KIND_RET;
}

#define COMPARED "{eq|ne|lt|le|gt|ge}"

static const struct arch_rule rules[] = {
	{ "jal{|s|x}", KIND_CALL, TRAIT_ABSOLUTE, NULL },
	{ "bal{|c|s}", KIND_CALL, 0, NULL },
	{ "b" COMPARED "zal{|l|c|s}", KIND_CALL, FLAG_COND, NULL },
	{ "jalr{|c|s}{|.hb} jialc", KIND_CALL, FLAG_INDIRECT, NULL },
	{ "j", KIND_JUMP, TRAIT_ABSOLUTE, NULL },
	{ "b bc", KIND_JUMP, 0, NULL },
	// A final l marks a likely branch, which does not link.
	{ "b" COMPARED
	  "{|z|u}{|l|c} bc{1|2}{t|f|tl|fl|eqz|nez} b{o|n}vc bt{eq|ne}z bposge{32|64} bc1any{2|4}{t|f} "
	  "bbit{0|1}{|32} b{z|nz}.{b|h|w|d|v}",
	  KIND_JUMP, FLAG_COND, NULL },
	{ "jr{|c}{|.hb} jic", KIND_JUMP, FLAG_INDIRECT, refine_register },
	{ "jraddiusp eret{|nc} deret", KIND_RET, 0, NULL },
	{ "nop ssnop", KIND_NOP, 0, NULL },
	{ "mov* {|d}m{f|t}* li lui {l|s}{b|h|w|d}{|u|l|r|c1|xc1}", KIND_MOV, 0, NULL },
	{ 0 },
};

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	enum { RELEASE_6 = 9, HAS_MIPS16 = 0x04000000 };
	const bool is_new_abi = encoding->is_64 || encoding->elf_flags & EF_MIPS_ABI2;
	const char *machine =
		encoding->elf_flags >> 28 >= RELEASE_6 ? "mips:isa64r6" : "mips:isa64r2";
	if (encoding->is_other_mode)
		machine = encoding->elf_flags & HAS_MIPS16 ? "mips:16" : "mips:micromips";
	return (struct arch_decoder){
		.machine = machine,
		.options = is_new_abi ? "gpr-names=64" : "gpr-names=32",
		.code_order = encoding->order,
		.unit = encoding->is_other_mode ? 2 : 4,
	};
}

const struct arch arch_mips = {
	.name = "mips",
	.aliases = (const char *const[]){ "mips*", NULL },
	.names64 = (const char *const[]){ "mips64*", NULL },
	.elf_machines = { EM_MIPS },
	.keeps_local_labels = true,
	.relocation_symbol_comes_first = true,
	.uimage_machines = { 5, 6 },
	.code_mode_bits = 1,
	.plt_stub = plt_stub,
	.idle_symbols = (const char *const[]){ "__r4k_wait", "r4k_wait", "r4k_wait_irqoff", NULL },
	.comment_chars = "#",
	.rules = rules,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*mips*", NULL },
};
