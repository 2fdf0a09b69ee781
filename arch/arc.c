// Synopsys ARC. objdump prints a branch's displacement, and its target only in the comment.
#include <elf.h>

#include "rules.h"

// j and jl take a register in brackets, or an absolute address.
static void refine_jump(const void *state, struct instruction *instruction)
{
	(void)state;
	const struct span through = instruction->operands;
	if (instruction->kind == KIND_JUMP &&
	    (span_is(through, "[blink]") || span_starts(through, "[ilink")))
		instruction->kind = KIND_RET;
	else if (span_starts(through, "["))
		instruction->flags |= FLAG_INDIRECT;
}

static void refine_leave(const void *state, struct instruction *instruction)
{
	(void)state;
	if (span_search(instruction->operands, SPAN("pcl")))
		instruction->kind = KIND_RET;
}

#define COND "{eq|z|ne|nz|p|pl|n|mi|c|cs|lo|nc|cc|hs|v|vs|nv|vc|gt|ge|lt|le|hi|ls|pnz}"
// The short form, a delay slot, and a prediction.
#define SUFFIXES "{|_s}{|.d|.nd}{|.t|.nt}"

static const struct arch_rule rules[] = {
	{ "b{|al}" SUFFIXES, KIND_JUMP, 0, NULL },
	{ "{b" COND "|br{eq|ne|lt|ge|lo|hs}|bbit{0|1}|dbnz|lp" COND "}" SUFFIXES, KIND_JUMP,
	  FLAG_COND, NULL },
	{ "bl" SUFFIXES, KIND_CALL, 0, NULL },
	{ "bl" COND SUFFIXES, KIND_CALL, FLAG_COND, NULL },
	{ "j" SUFFIXES, KIND_JUMP, TRAIT_ABSOLUTE, refine_jump },
	{ "j" COND SUFFIXES, KIND_JUMP, FLAG_COND | TRAIT_ABSOLUTE, refine_jump },
	{ "jl" SUFFIXES, KIND_CALL, TRAIT_ABSOLUTE, refine_jump },
	{ "jl" COND SUFFIXES, KIND_CALL, FLAG_COND | TRAIT_ABSOLUTE, refine_jump },
	{ "bi bih", KIND_JUMP, FLAG_INDIRECT, NULL },
	{ "jli_s", KIND_CALL, FLAG_INDIRECT, NULL },
	{ "rtie", KIND_RET, 0, NULL },
	{ "leave_s", KIND_OTHER, 0, refine_leave },
	{ "nop nop_s", KIND_NOP, 0, NULL },
	{ "mov* ld* st* push* pop*", KIND_MOV, 0, NULL },
	{ 0 },
};

const struct arch arch_arc = {
	.name = "arc",
	.aliases = (const char *const[]){ "arcv2", "arcompact", "arceb", NULL },
	.elf_machines = { EM_ARCV2, EM_ARC_COMPACT },
	.uimage_machines = { 23 },
	.comment_chars = ";",
	.rules = rules,
	.prints_displacements = true,
	.file_formats = (const char *const[]){ "*-littlearc*", "*-bigarc*", "*-arc*", NULL },
};
