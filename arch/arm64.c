// AArch64. Instructions are little-endian words whatever the data's order, and return addresses
// may carry a signature in their top bits.
#include <elf.h>

#include "rules.h"

static const struct arch_trampoline trampolines[] = {
	{ { "\x68\x11\x80\xd2\x01\x00\x00\xd4", 8 }, 312, 568 }, // mov x8, #139; svc #0
	{ { NULL, 0 }, 0, 0 },
};

static const struct arch_registers registers = {
	.count = 32,
	.perf_pc = 32,
	.stack_pointer = 31,
	.has_link = true,
	.link = 30,
	.perf_link = 30,
	.return_address_tags = 0xffff000000000000,
	.trampolines = trampolines,
};

static uint64_t adrp_target(uint32_t word, uint64_t address)
{
	const int64_t pages = sign_extend((word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3), 21);
	return (address & ~(uint64_t)0xfff) + ((uint64_t)pages << 12);
}

static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	const uint32_t bti_c = 0xd503245f, autia1716 = 0xd503219f, branch_x17 = 0xd61f0220;
	const size_t first = plt_word(code, 0, ORDER_LITTLE) == bti_c;
	const uint32_t page = plt_word(code, first, ORDER_LITTLE); // adrp x16
	const uint32_t load = plt_word(code, first + 1, ORDER_LITTLE); // ldr x17, [x16, #]
	const bool authenticates = plt_word(code, first + 3, ORDER_LITTLE) == autia1716;
	if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211 ||
	    plt_word(code, first + 3 + authenticates, ORDER_LITTLE) != branch_x17)
		return 0;

	*slot = adrp_target(page, code->address + 4 * first) + (load >> 10 & 0xfff) * 8;
	return MIN(first || authenticates ? 24u : 16u, code->bytes.size);
}

// A load without brackets reads a literal, as wide as its register.
static void refine_load(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_find(without_label(instruction->operands), '['))
		return;
	const char width = first_byte(instruction->operands);
	instruction->literal_size = width == 'q' ? 16 : width == 'x' || width == 'd' ? 8 : 4;
}

#define KEY "{aa|ab|aaz|abz}"

static const struct arch_rule rules[] = {
	{ "bl", KIND_CALL, 0, NULL },
	{ "blr blr" KEY, KIND_CALL, FLAG_INDIRECT, NULL },
	{ "b b.al b.nv", KIND_JUMP, 0, NULL },
	{ "b.* bc.* {cb|tb}{z|nz}", KIND_JUMP, FLAG_COND, NULL },
	{ "br br" KEY, KIND_JUMP, FLAG_INDIRECT, NULL },
	{ "{|e}ret{|aa|ab}", KIND_RET, 0, NULL },
	{ "nop", KIND_NOP, 0, NULL },
	{ "udf", KIND_DATA, 0, NULL },
	{ "adrp", KIND_MOV, TRAIT_UPPER_PART | TRAIT_ABSOLUTE, NULL },
	{ "ldr", KIND_MOV, 0, refine_load },
	{ "{ld|st}{add|clr|eor|set|smax|smin|umax|umin}*", KIND_OTHER, 0, NULL },
	{ "{|f|s|u}mov* ld* st* adr", KIND_MOV, 0, NULL },
	{ 0 },
};

static int32_t register_number(struct span name)
{
	uint64_t number;
	const bool is_general = span_eat(&name, "x") || span_eat(&name, "w");
	return is_general && parse_decimal(name, &number) && number < 31 ? (int32_t)number : -1;
}

// adrp's page is completed by `add xD, xN, #low` or by an access to [xN, #low].
static void trace(struct instruction *instruction)
{
	struct span rest = without_label(instruction->operands), lower = { 0 };
	const char *bracket = span_find_last(rest, '[');
	if (bracket && span_eat_suffix(&rest, "]"))
		lower = span_between(bracket + 1, span_end(rest));
	else if (span_is(instruction->mnemonic, "add") && !operand(instruction, 3).size)
		lower = span_skip(rest, operand(instruction, 0).size + 1);

	const struct span base = span_trim(span_cut(&lower, ','));
	lower = span_trim(lower);
	const bool is_immediate = !lower.size || span_eat(&lower, "#");
	trace_registers(instruction, register_number, is_immediate ? base : SPAN(""), lower);
}

static bool split_word(uint32_t rest, uint64_t target, struct arch_split *result)
{
	*result = (struct arch_split){ .target = target, .size = 4 };
	store_u64(result->rest, rest, ORDER_LITTLE);
	return true;
}

// The field counts instructions.
static bool split_branch(uint32_t word, uint32_t shift, uint32_t bits, uint64_t address,
			 struct arch_split *result)
{
	const uint32_t field = ((1u << bits) - 1) << shift;
	return split_word(word & ~field, address + (uint64_t)sign_extend(word >> shift, bits) * 4,
			  result);
}

static bool split(struct span code, uint64_t address, struct arch_split *result)
{
	const uint32_t word = code.size < 4 ? 0 : load_u32(code.data, ORDER_LITTLE);
	if ((word & 0x9f000000) == 0x90000000) // adrp
		return split_word(word & 0x9f00001f, adrp_target(word, address), result);
	if ((word & 0x7c000000) == 0x14000000) // b, bl
		return split_branch(word, 0, 26, address, result);
	if ((word & 0xff000010) == 0x54000000 ||
	    (word & 0x7e000000) == 0x34000000) // b.cond, cbz, cbnz
		return split_branch(word, 5, 19, address, result);
	return false;
}

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	(void)encoding;
	return (struct arch_decoder){ .machine = "aarch64", .unit = 4, .split = split };
}

const struct arch arch_arm64 = {
	.name = "arm64",
	.aliases = (const char *const[]){ "aarch64*", NULL },
	.names64 = (const char *const[]){ "*", NULL },
	.elf_machines = { EM_AARCH64 },
	.uimage_machines = { 22 },
	.mapping_letters = "xd",
	.plt_stub = plt_stub,
	.boot_magic = { 0x38, { "ARM\x64", 4 } },
	.relative_relocation = R_AARCH64_RELATIVE,
	.idle_symbols = (const char *const[]){ "cpu_do_idle", "psci_enter_idle_state", NULL },
	.registers64 = &registers,
	.leaf_caller = LEAF_CALLER_MISSING,
	.comment_chars = "/",
	.skip_functions_char = '+',
	.rules = rules,
	.trace = trace,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*aarch64*", NULL },
};
