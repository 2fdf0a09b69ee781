// SPARC, 32 and 64 bit. Branches have a delay slot, and take `,a` and `,pn` suffixes.
#include <elf.h>

#include "rules.h"

// sethi; ba,a. The dynamic linker patches the stub itself, so that is the slot.
static size_t plt_stub(const struct arch_plt_code *code, uint64_t *slot)
{
	if (plt_word(code, 0, ORDER_BIG) >> 22 != 0x00c ||
	    plt_word(code, 1, ORDER_BIG) >> 24 != 0x30)
		return 0;
	*slot = code->address;
	return MIN(code->is_64 ? 32u : 12u, code->bytes.size);
}

static void refine_call(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_starts(instruction->operands, "%"))
		instruction->flags |= FLAG_INDIRECT;
}

// A return skips the call, its delay slot and, for a structure, the word that gives its size.
static void refine_jump(const void *state, struct instruction *instruction)
{
	(void)state;
	const struct span through = operand(instruction, 0), link = operand(instruction, 1);
	if (link.size && !span_is(link, "%g0"))
		instruction->kind = KIND_CALL;
	else if (span_starts(through, "%i7") || span_starts(through, "%o7"))
		instruction->kind = KIND_RET;
}

#define SUFFIXES "{|,a}{|,pn|,pt}"
#define INTEGER "{ne|nz|e|z|g|le|ge|l|gu|leu|cc|geu|cs|lu|pos|neg|vc|vs}"
#define FLOAT "{u|g|ug|l|ul|lg|ne|nz|e|z|ue|ge|uge|le|ule|o}"

static const struct arch_rule rules[] = {
	{ "call", KIND_CALL, 0, refine_call },
	{ "jmp jmpl", KIND_JUMP, FLAG_INDIRECT, refine_jump },
	{ "{|f}b{|a}" SUFFIXES, KIND_JUMP, 0, NULL },
	{ "{b" INTEGER "|fb" FLOAT "|br{z|nz|lz|lez|gz|gez}}" SUFFIXES " c{w|x}b" INTEGER,
	  KIND_JUMP, FLAG_COND, NULL },
	{ "ret retl rett return done retry", KIND_RET, 0, NULL },
	{ "nop {|f}bn" SUFFIXES, KIND_NOP, 0, NULL },
	{ "unknown illtrap unimp", KIND_DATA, 0, NULL },
	{ "ldstub* stbar", KIND_OTHER, 0, NULL },
	{ "{|f}mov* ld* st* sethi clr*", KIND_MOV, 0, NULL },
	{ 0 },
};

static struct arch_decoder select_decoder(const struct arch_encoding *encoding)
{
	return (struct arch_decoder){
		.machine = encoding->elf_machine == EM_SPARC ? "sparc" : "sparc:v9m8",
		.code_order = ORDER_BIG,
		.unit = 4,
		.guesses_comments = true,
	};
}

const struct arch arch_sparc = {
	.name = "sparc",
	.aliases = (const char *const[]){ "sparc*", "sun4*", NULL },
	.names64 = (const char *const[]){ "sparc64", "sun4[uv]", NULL },
	.elf_machines = { EM_SPARCV9, EM_SPARC, EM_SPARC32PLUS },
	.uimage_machines = { 10, 11 },
	.plt_stub = plt_stub,
	.comment_chars = "!",
	.rules = rules,
	.select_decoder = select_decoder,
	.file_formats = (const char *const[]){ "*-sparc*", NULL },
};
