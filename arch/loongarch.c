// LoongArch. objdump prints a branch's displacement, and its target only in the comment.
#include <elf.h>

#include "rules.h"

// Older C libraries do not define EM_LOONGARCH.
enum { MACHINE_LOONGARCH = 258 };

// pcaddu12i $t3; ld.d or ld.w $t3, $t3, low; jirl $t1, $t3, 0; nop
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	const uint32_t upper = plt_word(code, 0, ORDER_LITTLE),
		       load = plt_word(code, 1, ORDER_LITTLE);
	if ((upper & 0xfe00001f) != 0x1c00000f || (load & 0xff8003ff) != 0x288001ef ||
	    plt_word(code, 2, ORDER_LITTLE) != 0x4c0001ed)
		return 0;
	*slot = code->address +
		(uint64_t)(sign_extend(upper >> 5, 20) * 4096 + sign_extend(load >> 10, 12));
	return MIN(16u, code->bytes.size);
}

static bool is_link(struct span name)
{
	return span_is(name, "$ra") || span_is(name, "$r1");
}

static void refine_jirl(const void *state, struct instruction *instruction)
{
	(void)state;
	if (is_link(operand(instruction, 0)))
		instruction->kind = KIND_CALL;
	else if (is_link(operand(instruction, span_is(instruction->mnemonic, "jr") ? 0 : 1)))
		instruction->kind = KIND_RET;
}

// Older objdumps do not print the alias.
static void refine_and(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_is(operand(instruction, 0), "$zero"))
		instruction->kind = KIND_NOP;
}

static const struct arch_rule rules[] = {
	{ "bl", KIND_CALL, 0, NULL },
	{ "b", KIND_JUMP, 0, NULL },
	{ "b{eq|ne|lt|ge|gt|le}{|u|z} bc{eq|ne}z", KIND_JUMP, FLAG_COND, NULL },
	{ "jirl jr", KIND_JUMP, FLAG_INDIRECT, refine_jirl },
	{ "ret ertn", KIND_RET, 0, NULL },
	{ "nop", KIND_NOP, 0, NULL },
	{ "andi", KIND_OTHER, 0, refine_and },
	{ "pcaddu18i", KIND_MOV, TRAIT_UPPER_PART, NULL },
	{ "{|f}mov* {|f|v|xv}{ld|st}* li.* lu12i.w pcadd* pcalau12i", KIND_MOV, 0, NULL },
	{ 0 },
};

// Far calls go through one of these two, so no other needs following.
static int32_t register_number(struct span name)
{
	span_eat(&name, "$");
	return span_is(name, "ra") ? 1 : span_is(name, "t8") ? 20 : -1;
}

// Some objdumps repeat a number in hex: 12(0xc).
static struct span number_operand(const struct instruction *instruction)
{
	struct span last = last_operand(instruction);
	return span_cut(&last, '(');
}

// pcaddu18i is completed by `jirl rd, rs, low`. A jump with a low part of 0 prints as `jr rs`.
static void trace(struct instruction *instruction)
{
	struct span base = { 0 }, lower = { 0 };
	uint64_t upper;
	if (instruction->flags & TRAIT_UPPER_PART) {
		// One that reaches beyond 2 GiB is not followed.
		if (parse_number(number_operand(instruction), &upper) && upper + 0x2000 < 0x4000)
			instruction->registers.displacement = (int32_t)(upper << 18);
		else
			instruction->flags &= (uint16_t)~TRAIT_UPPER_PART;
	} else if (span_is(instruction->mnemonic, "jirl")) {
		base = operand(instruction, 1);
		lower = number_operand(instruction);
	} else if (span_is(instruction->mnemonic, "jr")) {
		base = operand(instruction, 0);
	}
	trace_registers(instruction, register_number, base, lower);
}

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){ .machine = encoding->is_64 ? "Loongarch64" : "Loongarch32",
				      .unit = 4 };
}

const struct arch arch_loongarch = {
	.name = "loongarch",
	.aliases = (const char *const[]){ "loong*", NULL },
	.names64 = (const char *const[]){ "*64", NULL },
	.elf_machines = { MACHINE_LOONGARCH },
	.plt_stub = plt_stub,
	.boot_magic = { 0x38, { "\xcd\x23\x82\x81", 4 } },
	.idle_symbols = (const char *const[]){ "__arch_cpu_idle", NULL },
	.comment_chars = "#",
	.rules = rules,
	.trace = trace,
	.prints_displacements = true,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*-loongarch*", NULL },
};
