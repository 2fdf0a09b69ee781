#include "unwind/bare.h"

enum { INSTRUCTION_UNIT = 2, LONGEST_STUB = 32, ENTRY_CODE_SIZE = 96 };

// The table starts with the code that binds a symbol. That moves the stack pointer, and may then go
// on just like a stub.
static bool is_in_binder(const struct object *object, uint64_t address)
{
	enum { SHORTEST_BINDER = 16 };
	const struct elf_section *table = elf_section_named(object_headers(object), SPAN(".plt"));
	return table && address - table->header.sh_addr < SHORTEST_BINDER;
}

// 0 if none starts here.
static size_t stub_size(const struct object *object, uint64_t address)
{
	const struct target target = object_target(object);
	const struct arch_plt_code code = { .bytes = object_code(object, SPAN(""), address),
					    .address = address,
					    .order = target.order,
					    .is_64 = target.is_64 };
	uint64_t slot;
	const size_t size = target.arch->plt_stub ? target.arch->plt_stub(&code, &slot) : 0;
	return size && !is_in_binder(object, address) ? size : 0;
}

bool is_in_stub(const struct object *object, uint64_t address)
{
	for (size_t back = 0; back < LONGEST_STUB; back += INSTRUCTION_UNIT)
		if (stub_size(object, address - back) > back)
			return true;
	return false;
}

bool is_near_entry(const struct object *object, uint64_t address, uint64_t *entry)
{
	*entry = object_headers(object)->header.e_entry &
		 ~object_target(object).arch->code_mode_bits;
	return *entry && address - *entry < ENTRY_CODE_SIZE;
}

const struct arch_trampoline *find_trampoline(const struct object *object,
					      const struct arch_registers *registers, uint64_t pc,
					      bool is_return_address)
{
	for (const struct arch_trampoline *trampoline = registers->trampolines;
	     trampoline && trampoline->code.size; trampoline++) {
		const size_t size = trampoline->code.size;
		for (size_t back = 0; back <= (is_return_address ? 0 : size);
		     back += INSTRUCTION_UNIT)
			if (span_equal(span_head(object_code(object, SPAN(""), pc - back), size),
				       trampoline->code))
				return trampoline;
	}
	return NULL;
}
