// 32-bit ARM. A32 and Thumb code share a file with literal pools; mapping symbols, or a function
// value's low bit, tell them apart.
#include <elf.h>

#include "rules.h"

static const struct arch_trampoline trampolines[] = {
	{ { "\x4f\xf0\x77\x07\x00\xdf", 6 }, 32, 92 }, // mov.w r7, #119; svc 0
	{ { "\x4f\xf0\xad\x07\x00\xdf", 6 }, 160, 220 }, // mov.w r7, #173; svc 0
	{ { "\x77\x70\xa0\xe3\x00\x00\x00\xef", 8 }, 32, 92 }, // mov r7, #119; svc 0
	{ { "\xad\x70\xa0\xe3\x00\x00\x00\xef", 8 }, 160, 220 }, // mov r7, #173; svc 0
	{ { NULL, 0 }, 0, 0 },
};

static const struct arch_registers registers = {
	.count = 16,
	.perf_pc = 15,
	.stack_pointer = 13,
	.has_link = true,
	.link = 14,
	.perf_link = 14,
	.return_address_tags = 1,
	.trampolines = trampolines,
};

// In Thumb code, the way into A32 at the next word.
enum { BX_PC = 0x4778 };

// An 8-bit value, rotated right by twice the four bits above it.
static uint32_t rotated_immediate(uint32_t word)
{
	const uint32_t value = word & 0xff, rotation = (word >> 8 & 0xf) * 2;
	return value >> rotation | value << (-rotation & 31);
}

static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	// Thumb callers enter one word earlier.
	size_t index = (plt_word(code, 0, ORDER_LITTLE) & 0xffff) == BX_PC;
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
	if (instruction->kind == KIND_JUMP && span_is(operands, "lr")) {
		instruction->kind = KIND_RET;
		instruction->flags |= TRAIT_FOLLOWS_LINK;
	} else if (operands.size <= 3 && !is_digit(first_byte(operands))) {
		instruction->flags |= FLAG_INDIRECT;
	}
}

static void refine_add(const void *state, struct instruction *instruction)
{
	if (span_starts(instruction->operands, "lr,") && !span_find(instruction->operands, '#'))
		instruction->flags |= TRAIT_ADDS_TO_LINK;
	refine_write(state, instruction);
}

// Each letter after the i makes one more instruction conditional.
static void refine_if_then(const void *state, struct instruction *instruction)
{
	(void)state;
	instruction->shaped_count = (uint8_t)(instruction->mnemonic.size - 1);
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
	BOTH("add", KIND_OTHER, 0, refine_add),
	BOTH("sub{|s}", KIND_OTHER, 0, refine_write),
	{ "cbz cbnz", KIND_JUMP, FLAG_COND, NULL },
	{ "it{|t|e}{|t|e}{|t|e}", KIND_OTHER, 0, refine_if_then },
	{ "{|v}{mov|ld|st|push|pop}* adr*", KIND_MOV, 0, NULL },
	{ 0 },
};

static enum byte_order code_order(const struct arch_encoding *encoding)
{
	return encoding->elf_flags & EF_ARM_BE8 ? ORDER_LITTLE : encoding->order;
}

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = "arm",
		.options = encoding->is_other_mode ? "force-thumb" : "no-force-thumb",
		.code_order = code_order(encoding),
		.unit = encoding->is_other_mode ? 2 : 4,
		.remembers_address = true,
	};
}

static bool is_unconditional(uint32_t word)
{
	return word >> 28 == 0xe;
}

// Most A32 words have the condition "always", or are vector instructions or short branches.
static bool looks_like_a32(uint32_t word)
{
	const uint32_t top = word >> 24;
	const bool is_short_branch = (top & 0xe) == 0xa && !((word + 0x800) & 0xfff000);
	return is_unconditional(word) || (top >= 0xf2 && top <= 0xf5) || is_short_branch;
}

// Both sets encode floating-point instructions alike, so those prove nothing.
static bool speaks_for_a32(uint32_t word)
{
	return looks_like_a32(word) && word >> 26 != 0x3b;
}

// Changing sets takes clear evidence. Thumb code has no favoured half of a word, so what it shows
// by chance it also shows with the halves swapped.
static bool guess_thumb(struct span code, const struct arch_encoding *preceding)
{
	const enum byte_order order = code_order(preceding);
	const int32_t words = (int32_t)MIN(code.size / 4, 16u);
	if (!words || load_u16(code.data, order) == BX_PC)
		return true;
	int32_t alike = 0, evidence = 0;
	for (int32_t i = 0; i < words; i++) {
		const uint32_t word = load_u32(code.data + 4 * i, order);
		alike += looks_like_a32(word);
		evidence += speaks_for_a32(word) - speaks_for_a32(word << 16 | word >> 16);
	}
	if (preceding->is_other_mode)
		return words < 4 || evidence * 16 <= words * 9;
	return alike * 3 <= words && !is_unconditional(load_u32(code.data, order));
}

// The table of tbb or tbh counts halfwords, and ends before its nearest case.
static size_t branch_table_size(struct span code, size_t width, enum byte_order order)
{
	size_t size = 0;
	for (size_t end = code.size; size + width <= end; size += width) {
		const size_t target = 2 * (size_t)(width == 1 ? (uint8_t)code.data[size] :
								load_u16(code.data + size, order));
		if (target <= size)
			break;
		end = MIN(end, target);
	}
	return (size_t)align_up(size, 2);
}

// A table of words holds small odd offsets, which are unlikely instructions.
static size_t word_table_size(struct span code, uint64_t address, enum byte_order order)
{
	const size_t padding = address % 4;
	size_t size = padding;
	for (; size + 4 <= code.size; size += 4) {
		const uint32_t offset = load_u32(code.data + size, order);
		if (!(offset & 1) || offset + 0x10000 >= 0x20000)
			break;
	}
	return size > padding ? size : 0;
}

// By the `cmp index, #last` and the branch that lead up to the jump; SIZE_MAX without them.
static size_t count_cases(struct span before, enum byte_order order)
{
	for (size_t back = 4; back <= MIN(before.size, 8u); back += 2) {
		const char *place = span_end(before) - back;
		const uint32_t first = load_u16(place, order), second = load_u16(place + 2, order);
		const bool precedes_branch =
			back == 4 ? second >> 8 == 0xd8 : back == 6 && (second & 0xfbc0) == 0xf200;
		if ((first & 0xf800) == 0x2800 && precedes_branch)
			return (first & 0xff) + 1;
		if (back > 4 && (first & 0xfff0) == 0xf1b0 && second >> 8 == 0x0f)
			return (second & 0xff) + 1;
	}
	return SIZE_MAX;
}

static struct arch_sequel guess_sequel(const struct arch_jump *jump,
				       const struct arch_encoding *encoding)
{
	const struct instruction *instruction = jump->instruction;
	struct arch_sequel sequel = { 0 };
	if (!encoding->is_other_mode)
		return sequel;
	if (span_is(instruction->operands, "pc")) {
		sequel = (struct arch_sequel){ .data_size = jump->end % 4,
					       .leaves_other_mode = true };
	} else if (!span_starts(instruction->mnemonic, "tb")) {
		sequel.data_size = word_table_size(jump->after, jump->end, encoding->order);
	} else if (span_starts(instruction->operands, "[pc")) {
		const size_t width = span_starts(instruction->mnemonic, "tbb") ? 1 : 2;
		const size_t cases =
			MIN(count_cases(jump->before, code_order(encoding)), jump->after.size);
		sequel.data_size = branch_table_size(span_head(jump->after, cases * width), width,
						     encoding->order);
	}
	return sequel;
}

const struct arch arch_arm = {
	.name = "arm",
	.aliases = (const char *const[]){ "armv*", "armhf", "armel", "armeb", "arm32", "sa110",
					  "thumb", NULL },
	.elf_machines = { EM_ARM },
	.uimage_machines = { 2 },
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
	.plt_entry_offset = 4,
	.select_decoder = select_decoder,
	.guess_mode = guess_thumb,
	.guess_sequel = guess_sequel,
	.file_formats = (const char *const[]){ "*-littlearm*", "*-bigarm*", "*-arm-*", NULL },
};
