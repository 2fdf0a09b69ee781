// IBM Z. Big-endian; instructions take 2, 4 or 6 bytes; %r14 holds the return address by
// convention.
#include <elf.h>

#include "rules.h"

static const struct arch_trampoline trampolines[] = {
	{ { "\x0a\x77", 2 }, 192, 184 }, // svc 119
	{ { "\x0a\xad", 2 }, 352, 344 }, // svc 173
	{ { NULL, 0 }, 0, 0 },
};

static const struct arch_registers registers = {
	.count = 16,
	.perf_pc = 33,
	.stack_pointer = 15,
	.has_link = true,
	.link = 14,
	.perf_link = 14,
	.frame_bias = 160,
	.trampolines = trampolines,
};

// larl %r1,slot; lg %r1,0(%r1); br %r1; then the lazy binding code.
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	enum { STUB_SIZE = 32 };
	const struct span jump = span_head(span_skip(code->bytes, 6), 8);
	if (!span_starts(code->bytes, "\xc0\x10") ||
	    !span_equal(jump, SPAN("\xe3\x10\x10\x00\x00\x04\x07\xf1")))
		return 0;
	const int64_t halfwords = sign_extend(load_u32(code->bytes.data + 2, ORDER_BIG), 32);
	*slot = code->address + (uint64_t)halfwords * 2;
	return MIN((size_t)STUB_SIZE, code->bytes.size);
}

// As a branch address, register 0 means no branch: the instruction only serialises or reads the pc.
static void refine_register(const void *state, struct instruction *instruction)
{
	(void)state;
	const struct span address = last_operand(instruction);
	if (span_is(address, "%r0") || span_is(address, "0"))
		instruction->kind = KIND_OTHER;
	else if (instruction->kind == KIND_JUMP && span_is(address, "%r14"))
		instruction->kind = KIND_RET;
}

// The raw forms take a mask, in which 0 means never and 15 always.
static void refine_mask(const void *state, struct instruction *instruction)
{
	if (span_is(instruction->mnemonic, "bcr"))
		refine_register(state, instruction);
	if (span_is(operand(instruction, 0), "0"))
		instruction->kind = KIND_NOP;
	else if (span_is(operand(instruction, 0), "15"))
		instruction->flags &= (uint16_t)~FLAG_COND;
}

#define COND "{o|h|p|nle|l|m|nhe|lh|ne|nz|e|z|nlh|he|nl|nm|le|nh|np|no}"
#define COMPARE_AND(how) "c{|l}{|g}{r|i}" how " c{|l}{|g}{r|i}" how COND

static const struct arch_rule rules[] = {
	{ "bras brasl jas jasl", KIND_CALL, 0, NULL },
	{ "basr balr bassm", KIND_CALL, FLAG_INDIRECT, refine_register },
	{ "bas bal", KIND_CALL, FLAG_INDIRECT, NULL },
	{ "j jg", KIND_JUMP, 0, NULL },
	{ "j{|g}" COND " brct{|g|h} brx{h|hg|le|lg} " COMPARE_AND("j"), KIND_JUMP, FLAG_COND,
	  NULL },
	{ "brc brcl", KIND_JUMP, FLAG_COND, refine_mask },
	{ "br bsm", KIND_JUMP, FLAG_INDIRECT, refine_register },
	{ "b bi", KIND_JUMP, FLAG_INDIRECT, NULL },
	{ "b" COND "r bct{|g}r", KIND_JUMP, FLAG_COND | FLAG_INDIRECT, refine_register },
	{ "b{|i}" COND " bct{|g} bx{h|le}{|g} " COMPARE_AND("b"), KIND_JUMP,
	  FLAG_COND | FLAG_INDIRECT, NULL },
	{ "bc bcr bic", KIND_JUMP, FLAG_COND | FLAG_INDIRECT, refine_mask },
	{ "nop nopr jnop jgnop", KIND_NOP, 0, NULL },
	{ "la{a|n|o|x}* l{c|n|p}* stck* stfl*", KIND_OTHER, 0, NULL },
	{ "l* st* mv* vl* vst*", KIND_MOV, 0, NULL },
	{ 0 },
};

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = encoding->is_64 ? "s390:64-bit" : "s390:31-bit",
		.code_order = ORDER_BIG,
		.unit = 2,
		.reads_ahead = true,
	};
}

const struct arch arch_s390 = {
	.name = "s390",
	.aliases = (const char *const[]){ "s390*", "systemz", NULL },
	.names64 = (const char *const[]){ "s390x", NULL },
	.elf_machines = { EM_S390 },
	.uimage_machines = { 8 },
	.plt_stub = plt_stub,
	.boot_magic = { 0x10008, { "S390EP", 6 } },
	.relative_relocation = R_390_RELATIVE,
	.idle_symbols = (const char *const[]){ "psw_idle", "psw_idle_exit", NULL },
	.registers64 = &registers,
	.comment_chars = "#",
	.rules = rules,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*-s390*", NULL },
};
