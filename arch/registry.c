#include <fnmatch.h>
#include <stdio.h>

#include "arch.h"
#include "base/buffer.h"
#include "base/memory.h"

// clang-format off
#define EACH_ARCH(X) \
	X(arc) \
	X(arm) \
	X(arm64) \
	X(csky) \
	X(loongarch) \
	X(mips) \
	X(powerpc) \
	X(riscv) \
	X(s390) \
	X(sparc) \
	X(x86)
// clang-format on

#define DECLARE(name) extern const struct arch arch_##name;
#define ADDRESS(name) &arch_##name,

EACH_ARCH(DECLARE)
const struct arch *const arch_registry[] = { EACH_ARCH(ADDRESS) NULL };

static bool matches_any(const char *const *patterns, struct span name)
{
	char text[48];
	if (snprintf(text, sizeof(text), "%.*s", SPAN_SHOWN(name)) >= (int)sizeof(text))
		return false;
	for (; patterns && *patterns; patterns++)
		if (fnmatch(*patterns, text, FNM_CASEFOLD) == 0)
			return true;
	return false;
}

const struct arch *arch_by_name(struct span name)
{
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (span_equal_caseless(span_of((*arch)->name), name) ||
		    matches_any((*arch)->aliases, name))
			return *arch;
	return NULL;
}

bool arch_name_is_64_bit(struct span name)
{
	const struct arch *arch = arch_by_name(name);
	return arch && matches_any(arch->names64, name);
}

const struct arch *arch_by_file_format(struct span format)
{
	for (const struct arch *const *arch = arch_registry; *arch; arch++)
		if (matches_any((*arch)->file_formats, format))
			return *arch;
	return NULL;
}

const struct arch *arch_by_elf_machine(uint16_t machine)
{
	for (const struct arch *const *arch = arch_registry; machine && *arch; arch++)
		for (size_t i = 0; i < COUNT_OF((*arch)->elf_machines); i++)
			if ((*arch)->elf_machines[i] == machine)
				return *arch;
	return NULL;
}

const struct arch *arch_by_boot_image(struct span image)
{
	for (const struct arch *const *arch = arch_registry; *arch; arch++) {
		const struct arch_boot_magic *magic = &(*arch)->boot_magic;
		const struct span there =
			span_head(span_skip(image, magic->offset), magic->bytes.size);
		if (magic->bytes.size && span_equal(there, magic->bytes))
			return *arch;
	}
	return NULL;
}

struct error *arch_require(struct span name, const struct arch **arch)
{
	*arch = arch_by_name(name);
	if (*arch)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer names = { 0 };
	for (const struct arch *const *known = arch_registry; *known; known++)
		buffer_printf(&names, " %s", (*known)->name);
	return error_create("unknown architecture '%.*s'; known:%s", SPAN_SHOWN(name),
			    buffer_string(&names));
}

static bool has_mapping_letter(const struct arch *arch, char letter)
{
	return span_find(span_of(arch->mapping_letters), letter);
}

char arch_mapping_letter(const struct arch *arch, struct span name)
{
	if (name.size < 2 || name.data[0] != '$')
		return 0;
	// A number may follow after a dot; RISC-V appends its ISA string directly.
	const struct span rest = span_skip(name, 2);
	if (rest.size && !span_starts(rest, ".") && !span_starts(rest, "rv"))
		return 0;
	for (const struct arch *const *known = arch_registry; *known; known++)
		if ((!arch || arch == *known) && has_mapping_letter(*known, name.data[1]))
			return name.data[1];
	return 0;
}
