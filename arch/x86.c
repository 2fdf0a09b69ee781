// x86, 32 and 64 bit. Instructions vary in length, and objdump prints prefixes as words of their
// own.
#include <elf.h>

#include "rules.h"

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

static bool eat_end_branch(struct span *code)
{
	return span_eat(code, "\xf3\x0f\x1e\xfa") || span_eat(code, "\xf3\x0f\x1e\xfb");
}

// [endbr] [mov $index,%r11d] [bnd] jmp *slot. Only a lone jump is padded to 8 bytes and not to 16.
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	struct span rest = code->bytes;
	const bool has_end_branch = eat_end_branch(&rest);
	if (span_eat(&rest, "\x41\xbb"))
		rest = span_skip(rest, 4);
	span_eat(&rest, "\xf2");
	const bool counts_from_got = span_eat(&rest, "\xff\xa3");
	if ((!counts_from_got && !span_eat(&rest, "\xff\x25")) || rest.size < 4)
		return 0;

	const uint64_t displacement = (uint64_t)sign_extend(load_u32(rest.data, ORDER_LITTLE), 32);
	rest = span_skip(rest, 4);
	const size_t used = code->bytes.size - rest.size;
	if (code->is_64)
		*slot = code->address + used + displacement;
	else
		*slot = (uint32_t)((counts_from_got ? code->got : 0) + displacement);
	const bool pushes_index = span_starts(rest, "\x68");
	return MIN(has_end_branch || pushes_index || used > 8 ? 16u : 8u, code->bytes.size);
}

static void refine_branch(const void *state, struct instruction *instruction)
{
	(void)state;
	// AT&T's syntax has a star; Intel's has brackets, or a register where no number could be.
	const struct span through = without_label(instruction->operands);
	const bool has_label = through.size < instruction->operands.size;
	if (!has_label && !is_digit(first_byte(through)))
		instruction->flags |= FLAG_INDIRECT;
}

// 66 90, the two-byte nop.
static void refine_exchange(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_is(operand(instruction, 0), "%ax") && span_is(operand(instruction, 1), "%ax"))
		instruction->kind = KIND_NOP;
}

// 32-bit code is padded with lea 0x0(%esi,%eiz,1),%esi and the like.
static void refine_load_address(const void *state, struct instruction *instruction)
{
	(void)state;
	static const char *const paddings[] = { "0x0(%esi),%esi", "0x0(%esi,%eiz,1),%esi",
						"0x0(%edi),%edi", "0x0(%edi,%eiz,1),%edi",
						"(%esi), %esi",   "(%esi,%eiz), %esi" };
	for (size_t i = 0; i < COUNT_OF(paddings); i++)
		if (span_is(instruction->operands, paddings[i]))
			instruction->kind = KIND_NOP;
}

#define SIZE "{|w|l|q}"
#define HINT "{|,pt|,pn}"

static const struct arch_rule rules[] = {
	{ "lock", KIND_OTHER, TRAIT_PREFIX | FLAG_LOCK, NULL },
	{ "rep{|e|z|ne|nz} notrack bnd xacquire xrelease {c|d|e|f|g|s}s {data|addr}{16|32} rex rex64 "
	  "rex.*",
	  KIND_OTHER, TRAIT_PREFIX, NULL },
	{ "call" SIZE, KIND_CALL, 0, refine_branch },
	{ "jmp{|l|q}", KIND_JUMP, 0, refine_branch },
	{ "jmpw", KIND_JUMP, TRAIT_ABSOLUTE, refine_branch },
	{ "lcall" SIZE, KIND_CALL, FLAG_INDIRECT, NULL },
	{ "ljmp" SIZE, KIND_JUMP, FLAG_INDIRECT, NULL },
	{ "j{|n}{a|ae|b|be|c|e|g|ge|l|le|o|p|s|z}" HINT " jp{e|o} j{|e|r}cxz" HINT
	  " loop{|e|z|ne|nz}" SIZE HINT " xbegin",
	  KIND_JUMP, FLAG_COND, NULL },
	{ "{|l|i|ui|sys}ret" SIZE " retf" SIZE " iretd sysexit{|l|q} eret{s|u}", KIND_RET, 0,
	  NULL },
	{ "nop" SIZE " fnop", KIND_NOP, 0, NULL },
	{ "xchg{|w}", KIND_MOV, 0, refine_exchange },
	{ "lea" SIZE, KIND_MOV, 0, refine_load_address },
	{ "{|v|c|k|p|vp}mov* xchg* {|v}lddqu", KIND_MOV, 0, NULL },
	{ 0 },
};

// call, jmp and the conditional jumps, each with 32 bits of displacement.
static bool split(struct span code, uint64_t address, struct arch_split *result)
{
	const uint16_t head = code.size < 6 ? 0 : load_u16(code.data, ORDER_BIG);
	const size_t opcode_size = (head & 0xfe00) == 0xe800 ? 1 :
				   (head & 0xfff0) == 0x0f80 ? 2 :
							       0;
	if (!opcode_size)
		return false;
	const int64_t displacement =
		sign_extend(load_u32(code.data + opcode_size, ORDER_LITTLE), 32);
	*result = (struct arch_split){ .size = (uint8_t)(opcode_size + 4) };
	result->target = address + result->size + (uint64_t)displacement;
	memcpy(result->rest, code.data, opcode_size);
	return true;
}

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	const bool is_long_mode = encoding->is_64 || encoding->elf_machine == EM_X86_64;
	return (struct arch_decoder){
		.machine = is_long_mode ? "i386:x86-64" : "i386",
		.unit = 1,
		.is_reentrant = true,
		.split = split,
	};
}

const struct arch arch_x86 = {
	.name = "x86",
	.aliases = (const char *const[]){ "x86_64", "x86-64", "amd64", "i[3-6]86", "x32", NULL },
	.names64 = (const char *const[]){ "*64", NULL },
	.elf_machines = { EM_X86_64, EM_386 },
	.uimage_machines = { 3, 24 },
	.plt_stub = plt_stub,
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
	.rules = rules,
	.counts_from_end = true,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*-x86-64*", "*-i386*", NULL },
};
