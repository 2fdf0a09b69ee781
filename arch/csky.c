// C-SKY. Instructions take 2 or 4 bytes, with literal pools between them.
#include <elf.h>

#include "rules.h"

static void refine_jump(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_is(instruction->operands, "r15") || span_is(instruction->operands, "lr"))
		instruction->kind = KIND_RET;
}

static const struct arch_rule rules[] = {
	{ "bsr", KIND_CALL, 0, NULL },
	// jsri and jmpi go through a literal.
	{ "jsr jsri", KIND_CALL, FLAG_INDIRECT, NULL },
	{ "br", KIND_JUMP, 0, NULL },
	{ "bt bf b{e|ne|h|hs|l|ls}z bnezad bloop", KIND_JUMP, FLAG_COND, NULL },
	{ "jmp jmpi jmpix", KIND_JUMP, FLAG_INDIRECT, refine_jump },
	// pop always ends by jumping to r15.
	{ "rts rte rfi nir pop", KIND_RET, 0, NULL },
	{ "nop", KIND_NOP, 0, NULL },
	{ "stop", KIND_OTHER, 0, NULL },
	{ "{|f}{mov|ld|st}* lrw lrs.* srs.* push", KIND_MOV, 0, NULL },
	{ 0 },
};

const struct arch arch_csky = {
	.name = "csky",
	.aliases = (const char *const[]){ "c-sky", NULL },
	.elf_machines = { EM_CSKY },
	.mapping_letters = "td",
	.comment_chars = "/",
	.rules = rules,
	.file_formats = (const char *const[]){ "*-csky*", NULL },
};
