// RISC-V, 32 and 64 bit. The registers a0 to a7 look like hex numbers.
#include <elf.h>

#include "rules.h"

// perf puts the pc where the zero register would be.
#define REGISTERS \
	.count = 32, .perf_pc = 0, .stack_pointer = 2, .has_link = true, .link = 1, .perf_link = 1

static const struct arch_registers registers32 = { REGISTERS };

static const struct arch_trampoline trampolines[] = {
	{ { "\x93\x08\xb0\x08\x73\x00\x00\x00", 8 }, 304, 304 }, // li a7, 139; ecall
	{ { NULL, 0 }, 0, 0 },
};

static const struct arch_registers registers64 = {
	REGISTERS,
	.trampolines = trampolines,
};

// auipc t3; ld or lw t3, low(t3); jalr t1, t3; nop
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	const uint32_t upper = plt_word(code, 0, ORDER_LITTLE),
		       load = plt_word(code, 1, ORDER_LITTLE);
	if ((upper & 0xfff) != 0xe17 || (load & 0xfefff) != 0xe2e03 ||
	    plt_word(code, 2, ORDER_LITTLE) != 0x000e0367)
		return 0;
	*slot = code->address +
		(uint64_t)(sign_extend(upper & 0xfffff000, 32) + sign_extend(load >> 20, 12));
	return MIN(16u, code->bytes.size);
}

// A jump calls if it links in ra or t0, which is also how the hardware predicts returns.
static void refine_jump(const void *state, struct instruction *instruction)
{
	(void)state;
	const struct span link = operand(instruction, 0);
	if (operand(instruction, 1).size && !span_is(link, "ra") && !span_is(link, "t0"))
		instruction->kind = KIND_JUMP;
	const struct span through = last_operand(instruction);
	if (instruction->kind == KIND_JUMP && (span_is(through, "ra") || span_is(through, "0(ra)")))
		instruction->kind = KIND_RET;
}

static const struct arch_rule rules[] = {
	{ "{|c.}jal", KIND_CALL, 0, refine_jump },
	{ "{|c.}jalr", KIND_CALL, FLAG_INDIRECT, refine_jump },
	{ "{|c.}j", KIND_JUMP, 0, NULL },
	{ "{|c.}jr", KIND_JUMP, FLAG_INDIRECT, refine_jump },
	{ "b{eq|ne|lt|ge|gt|le}{|u|z} c.b{eq|ne}z", KIND_JUMP, FLAG_COND, NULL },
	{ "{|m|s|u|d}ret cm.popret{|z}", KIND_RET, 0, NULL },
	{ "{|c.}nop", KIND_NOP, 0, NULL },
	{ "auipc", KIND_MOV, TRAIT_UPPER_PART, NULL },
	{ "{|c.}{mv|li|lui} {|c.}{|f}{l|s}{b|h|w|d|q}{|u|sp} fmv* vmv* v{l|s}e{8|16|32|64}*",
	  KIND_MOV, 0, NULL },
	{ 0 },
};

static int32_t register_number(struct span name)
{
	static const char names[32][4] = {
		"",   "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
		"a1", "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
		"s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	};
	if (name.size < 2 || name.size > 3)
		return -1;
	char padded[4] = "";
	memcpy(padded, name.data, name.size);
	for (int32_t number = 1; number < 32; number++)
		if (memcmp(padded, names[number], sizeof(padded)) == 0)
			return number;
	return -1;
}

// auipc is completed by `addi rd,rs,low`, or by an access or a jump to low(rs). A low part of 0
// prints as `mv rd,rs` and `jalr rs`.
static void trace(struct instruction *instruction)
{
	struct span base = { 0 }, lower = { 0 }, last = last_operand(instruction);
	uint64_t upper;
	if (instruction->flags & TRAIT_UPPER_PART && parse_number(last, &upper)) {
		instruction->registers.displacement = (int32_t)(upper << 12);
	} else if (span_eat_suffix(&last, ")")) {
		lower = span_cut(&last, '(');
		base = last;
	} else if (span_is(instruction->mnemonic, "add") ||
		   span_is(instruction->mnemonic, "addi")) {
		base = operand(instruction, 1);
		lower = last;
	} else if (instruction->flags & FLAG_INDIRECT || span_is(instruction->mnemonic, "mv")) {
		base = last;
	}
	trace_registers(instruction, register_number, base, lower);
}

// Format A; the size and name of the vendor's part; the size of the file's part; the ISA string.
#define ATTRIBUTES(base)                                 \
	SPAN("A\x54\0\0\0riscv\0\x01\x4a\0\0\0\x05" base \
	     "gcv_zicbom_zicbop_zicboz_zihintpause_zfh_zba_zbb_zbc_zbs_zk_zks\0")

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = encoding->is_64 ? "riscv:rv64" : "riscv:rv32",
		.attributes_section = ".riscv.attributes",
		.attributes = encoding->is_64 ? ATTRIBUTES("rv64") : ATTRIBUTES("rv32"),
		.unit = 2,
		.guesses_comments = true,
	};
}

const struct arch arch_riscv = {
	.name = "riscv",
	.aliases = (const char *const[]){ "riscv*", NULL },
	.names64 = (const char *const[]){ "*64", NULL },
	.elf_machines = { EM_RISCV },
	.keeps_local_labels = true,
	.uimage_machines = { 26 },
	.mapping_letters = "xd",
	.plt_stub = plt_stub,
	.boot_magic = { 0x38, { "RSC\x05", 4 } },
	.relative_relocation = R_RISCV_RELATIVE,
	.idle_symbols = (const char *const[]){ "cpu_do_idle", NULL },
	.registers32 = &registers32,
	.registers64 = &registers64,
	.comment_chars = "#",
	.rules = rules,
	.trace = trace,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*riscv*", NULL },
};
