#include "resolve/binding.h"

void binding_deinit(struct binding *binding)
{
	free(binding->problem);
	free(binding->note);
	dict_deinit(&binding->module_functions);
	symbol_file_release(&binding->own);
}

struct error *binding_reject(struct binding *binding, enum status status, const char *format, ...)
{
	if (binding->problem)
		return NULL;
	binding->status = status;
	va_list arguments;
	va_start(arguments, format);
	struct error *err = string_vformat(&binding->problem, format, arguments);
	va_end(arguments);
	return err;
}

void answer_drop_name(struct answer *answer)
{
	answer->status = STATUS_NO_SYMBOL;
	answer->name = answer->section = SPAN("");
}

const struct symbol *binding_name(const struct binding *binding, bool is_caller,
				  struct answer *answer)
{
	const struct symbol_file *names = binding->names;
	// A call that never returns can be a function's last instruction.
	const struct symbol_match match =
		symbol_lookup_find(names->lookup, answer->address - is_caller);
	answer->has_address = true;
	if (!match.symbol) {
		answer_drop_name(answer);
		return NULL;
	}
	answer->status = match.is_guessed ? STATUS_GUESSED : binding->status;
	answer->name = symbol_name(match.symbol);
	answer->section = names->table.sections[match.symbol->section];
	answer->start = match.symbol->address;
	answer->size = match.size;
	return match.symbol;
}
