// 32-bit ARM. A32 and Thumb code share a file with literal pools; mapping symbols, or a function
// value's low bit, tell them apart.
#include <elf.h>

#include "rules.h"

static const struct arch_registers registers = {
	.count = 16,
	.perf_pc = 15,
	.stack_pointer = 13,
	.has_link = true,
	.link = 14,
	.perf_link = 14,
	.return_address_tags = 1,
};

// An 8-bit value, rotated right by twice the four bits above it.
static uint32_t rotated_immediate(uint32_t word)
{
	const uint32_t value = word & 0xff, rotation = (word >> 8 & 0xf) * 2;
	return value >> rotation | value << (-rotation & 31);
}

static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	// Thumb callers enter one word earlier, at `bx pc`.
	size_t index = (plt_word(code, 0, ORDER_LITTLE) & 0xffff) == 0x4778;
	if ((plt_word(code, index, ORDER_LITTLE) & 0xfffff000) != 0xe28fc000) // add ip, pc, #
		return 0;
	uint32_t address = (uint32_t)(code->address + 4 * index + 8);
	uint32_t word = plt_word(code, index, ORDER_LITTLE);
	do {
		address += rotated_immediate(word);
		word = plt_word(code, ++index, ORDER_LITTLE);
	} while (index < 4 && (word & 0xfffff000) == 0xe28cc000); // add ip, ip, #
	if ((word & 0xfffff000) != 0xe5bcf000) // ldr pc, [ip, #]!
		return 0;
	*slot = address + (word & 0xfff);
	return 4 * (index + 1);
}

// The pc is a general register, so whether an instruction branches shows in its operands.
struct matchers {
	regex_t writes_pc, returns;
};

static struct error *init(void **state)
{
	static struct matchers matchers;
	TRY(pattern_compile(&matchers.writes_pc, "^pc,|[{ ]pc[}]"));
	TRY(pattern_compile(&matchers.returns, "^pc, (lr|\\[sp\\])|^((sp!?|fp|r11), )?[{].*pc[}]"));
	*state = &matchers;
	return NULL;
}

static void refine_write(const void *state, struct instruction *instruction)
{
	const struct matchers *matchers = state;
	if (!span_search(instruction->operands, SPAN("pc")))
		return;
	if (pattern_matches(&matchers->returns, instruction->operands)) {
		instruction->kind = KIND_RET;
	} else if (pattern_matches(&matchers->writes_pc, instruction->operands)) {
		instruction->kind = KIND_JUMP;
		instruction->flags |= FLAG_INDIRECT;
	}
}

static void refine_load(const void *state, struct instruction *instruction)
{
	if (span_search(instruction->operands, SPAN("[pc")))
		instruction->literal_size =
			span_starts(instruction->mnemonic, "ldrd") ||
					span_starts(instruction->operands, "d") ?
				8 :
				4;
	if (span_starts(instruction->operands, "pc"))
		refine_write(state, instruction);
}

// Before ARMv6K, a move to the same register was the only nop.
static void refine_move(const void *state, struct instruction *instruction)
{
	if (span_is(instruction->operands, "r0, r0") || span_is(instruction->operands, "r8, r8"))
		instruction->kind = KIND_NOP;
	refine_write(state, instruction);
}

static void refine_exchange(const void *state, struct instruction *instruction)
{
	(void)state;
	const struct span operands = instruction->operands;
	if (instruction->kind == KIND_JUMP && span_is(operands, "lr"))
		instruction->kind = KIND_RET;
	else if (operands.size <= 3 && !is_digit(first_byte(operands)))
		instruction->flags |= FLAG_INDIRECT;
}

#define COND "{eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le}"
#define WIDTH "{|.n|.w}"
// Nearly every instruction also has conditional forms.
#define BOTH(stems, kind, flags, refine)                            \
	{ stems WIDTH, kind, flags, refine },                       \
	{                                                           \
		stems COND WIDTH, kind, (flags) | FLAG_COND, refine \
	}

static const struct arch_rule rules[] = {
	BOTH("b", KIND_JUMP, 0, NULL),
	BOTH("bl", KIND_CALL, 0, NULL),
	BOTH("blx{|ns}", KIND_CALL, 0, refine_exchange),
	BOTH("bx{|j|ns}", KIND_JUMP, 0, refine_exchange),
	BOTH("tb{b|h}", KIND_JUMP, FLAG_INDIRECT, NULL),
	BOTH("{eret|rfe{|ia|db}}", KIND_RET, 0, NULL),
	BOTH("nop", KIND_NOP, 0, NULL),
	BOTH("{pop|ldm{|ia|ib|da|db|fd}}", KIND_MOV, 0, refine_write),
	BOTH("{ldr|ldrd|vldr}", KIND_MOV, 0, refine_load),
	BOTH("mov", KIND_MOV, 0, refine_move),
	BOTH("movs", KIND_MOV, 0, refine_write),
	BOTH("{add|sub|subs}", KIND_OTHER, 0, refine_write),
	{ "cbz cbnz", KIND_JUMP, FLAG_COND, NULL },
	{ "it{|t|e}{|t|e}{|t|e} vpt* vpst*", KIND_OTHER, TRAIT_SHAPES_NEXT, NULL },
	{ "{|v}{mov|ld|st|push|pop}* adr*", KIND_MOV, 0, NULL },
	{ 0 },
};

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = "arm",
		.options = encoding->is_other_mode ? "force-thumb" : "no-force-thumb",
		.code_order = encoding->elf_flags & EF_ARM_BE8 ? ORDER_LITTLE : encoding->order,
		.unit = encoding->is_other_mode ? 2 : 4,
	};
}

// Most A32 instructions start with the condition "always"; about a tenth of Thumb's words do.
static bool resembles_thumb(struct span code, enum byte_order order)
{
	const size_t words = MIN(code.size / 4, 64u);
	size_t always = 0;
	for (size_t i = 0; i < words; i++)
		always += load_u32(code.data + 4 * i, order) >> 28 == 0xe ||
			  load_u32(code.data + 4 * i, ORDER_LITTLE) >> 28 == 0xe;
	return always * 3 < words || words == 0;
}

const struct arch arch_arm = {
	.name = "arm",
	.aliases = (const char *const[]){ "armv*", "armhf", "armel", "armeb", "arm32", "sa110",
					  "thumb", NULL },
	.elf_machines = { EM_ARM },
	.mapping_letters = "atd",
	.code_mode_bits = 1,
	.other_mode_letter = 't',
	.plt_stub = plt_stub,
	.boot_magic = { 0x24, { "\x18\x28\x6f\x01", 4 } },
	.idle_symbols = (const char *const[]){ "arm_cpuidle_simple_enter", "cpu_v6_do_idle",
					       "cpu_v7_do_idle", NULL },
	.registers32 = &registers,
	// objdump changed from the second to the first.
	.comment_chars = "@;",
	.skip_functions_char = '+',
	.rules = rules,
	.init = init,
	.select_decoder = select_decoder,
	.resembles_other_mode = resembles_thumb,
	.file_formats = (const char *const[]){ "*-littlearm*", "*-bigarm*", "*-arm-*", NULL },
};
