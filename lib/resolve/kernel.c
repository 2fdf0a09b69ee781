#include "resolve/kernel.h"

static const char hidden_remedy[] = "record as root, or after sysctl kernel.kptr_restrict=0 "
				    "kernel.perf_event_paranoid=1";

static struct error *offer_table(struct binding *binding, const struct symbol_file *symbols,
				 const struct kernel_table *table, table_fit_fn *fit)
{
	if (!symbols->lookup)
		return binding_reject(binding, STATUS_NO_OBJECT, "%s", symbols->file.problem);
	if (symbols->table.is_hidden)
		return binding_reject(binding, STATUS_HIDDEN, "%s: every address is 0; %s",
				      symbols->file.path, hidden_remedy);
	TRY(fit(binding, symbols, table));
	if (binding->names)
		binding->table = table;
	return NULL;
}

static struct error *reject_other_kernel(struct binding *binding, const char *path)
{
	const struct span build_id = identity_kernel(&binding->identity).build_id;
	return binding_reject(
		binding, STATUS_MISMATCH,
		"%s is not of the kernel that ran%s%.*s; run capture-pack where it was recorded",
		path, build_id.size ? ", whose build id is " : "", SPAN_SHOWN(build_id));
}

// A table in text has no id.
static enum status id_status(const struct binding *binding, const struct symbol_file *symbols)
{
	const struct span recorded = identity_kernel(&binding->identity).build_id;
	const struct span own = object_build_id(symbols->file.object);
	if (!recorded.size || !own.size)
		return STATUS_UNVERIFIED;
	return build_id_matches(recorded, own) ? STATUS_OK : STATUS_MISMATCH;
}

struct error *kernel_bind_table(struct binding *binding, struct catalog *catalog, table_fit_fn *fit)
{
	if (catalog->only_file)
		return offer_table(binding, catalog->only_file, NULL, fit);
	// perf's copy of a table may be from another boot, which matters only for modules.
	const bool prefers_live =
		catalog->options.prefers_live_kernel || binding->identity.kind == CODE_MODULE;
	for (size_t i = 0; i < KERNEL_TABLE_PLACES && !binding->names; i++) {
		struct kernel_table_place place;
		const struct kernel_table *table;
		if (!kernel_table_place(&catalog->archive, &binding->identity, prefers_live, i,
					&place))
			continue;
		if (place.is_mismatch) {
			TRY(reject_other_kernel(binding, place.kallsyms.text));
			continue;
		}
		TRY(catalog_table(catalog, &place, &table));
		TRY(offer_table(binding, table->symbols, table, fit));
	}
	return NULL;
}

struct error *kernel_conclude(struct binding *binding)
{
	if (binding->names) {
		free(TAKE(binding->problem));
		return NULL;
	}
	const struct kernel_key kernel = identity_kernel(&binding->identity);
	return binding_reject(
		binding, STATUS_NO_OBJECT,
		"no symbols for the kernel (%s %.*s)%s; run capture-pack where it was "
		"recorded, or add its kallsyms or boot image to the archive",
		kernel.build_id.size ? "build id" : "release",
		SPAN_SHOWN(kernel.build_id.size ? kernel.build_id : kernel.release),
		binding->identity.kind == CODE_MODULE ? " that cover its modules" : "");
}

// Without an anchor, only a table saved from the recording's own boot has the right addresses.
static struct error *fit_unanchored(struct binding *binding, const struct symbol_file *symbols,
				    const struct kernel_table *table)
{
	if (table ? table->place.is_verified || table->place.is_live :
		    object_kind(symbols->file.object) != OBJECT_TEXT)
		return binding_reject(binding, STATUS_HIDDEN,
				      "the capture does not say where the kernel was; %s",
				      hidden_remedy);
	binding->status = STATUS_UNVERIFIED;
	binding->names = symbols;
	return NULL;
}

// perf ends the kernel's mapping at _etext, or in newer versions at _edata; where it finds neither,
// at a module. An end at neither, where no module can start, shows another build. Data follows the
// first marker and .bss the second, each by more than the margin.
static bool contradicts_extent(const struct symtab *table, uint64_t anchor, uint64_t extent)
{
	const struct symbol *text_end = symtab_find(table, SPAN("_etext"), SPAN(""));
	const struct symbol *last = symtab_find(table, SPAN("_edata"), SPAN("")) ?: text_end;
	if (!extent || !text_end)
		return false;
	const uint64_t end = anchor + extent, margin = (text_end->address - anchor) / 32;
	return end != text_end->address && end != last->address && end < last->address + margin;
}

static struct error *fit_kernel(struct binding *binding, const struct symbol_file *symbols,
				const struct kernel_table *table)
{
	const enum status by_id = id_status(binding, symbols);
	if (by_id == STATUS_MISMATCH)
		return reject_other_kernel(binding, symbols->file.path);
	if (!binding->has_base)
		return fit_unanchored(binding, symbols, table);
	const struct symbol *anchor =
		symtab_find(&symbols->table, binding->identity.anchor, SPAN(""));
	if (!anchor)
		return binding_reject(binding, STATUS_MISMATCH,
				      "%s has no %.*s, by which the capture places the kernel",
				      symbols->file.path, SPAN_SHOWN(binding->identity.anchor));

	const bool is_verified = by_id == STATUS_OK || (table && table->place.is_verified);
	const bool is_same_boot =
		table && table->place.is_vouched_for && anchor->address == binding->base;
	if ((anchor->address - binding->base) % SMALLEST_PAGE ||
	    (anchor->address > UINT32_MAX && binding->base <= UINT32_MAX) ||
	    (table && table->place.is_live && !is_verified && !is_same_boot) ||
	    (!is_verified && contradicts_extent(&symbols->table, anchor->address, binding->extent)))
		return reject_other_kernel(binding, symbols->file.path);
	binding->status = is_verified || is_same_boot ? STATUS_OK : STATUS_UNVERIFIED;
	binding->names = symbols;
	binding->table_base = anchor->address;
	return NULL;
}

// Two tables are of one kernel if its functions lie at the same distances in both. A vmlinux knows
// sizes, so it takes a few labels inside assembly for part of a function.
static bool tables_agree(const struct symbol_file *names, const struct symbol_file *image,
			 uint64_t *slide)
{
	enum { TRIES = 4096, MISSES_PER_HUNDRED = 2 };
	const struct symbol *here = symtab_find(&names->table, SPAN("_stext"), SPAN(""));
	const struct symbol *there = symtab_find(&image->table, SPAN("_stext"), SPAN(""));
	if (!here || !there)
		return false;
	*slide = there->address - here->address;
	size_t tried = 0, missed = 0;
	for (size_t i = 0; i < names->table.count; i += names->table.count / TRIES + 1) {
		const struct symbol *symbol = &names->table.symbols[i];
		if (symbol->module ||
		    symbol_lookup_find(names->lookup, symbol->address).symbol != symbol ||
		    !symbol_type_is_code(symbol->type))
			continue;
		const struct symbol *twin =
			symbol_lookup_find(image->lookup, symbol->address + *slide).symbol;
		tried++;
		missed += !twin || twin->address != symbol->address + *slide;
	}
	return tried && missed * 100 <= tried * MISSES_PER_HUNDRED;
}

static struct error *bind_image(struct binding *binding, const struct symbol_file *image)
{
	const enum status by_id = image->lookup ? id_status(binding, image) : STATUS_NO_OBJECT;
	if (binding->names && status_is_found(by_id) &&
	    tables_agree(binding->names, image, &binding->code_slide)) {
		binding->status = MIN(binding->status, by_id);
		binding->code = image;
		return NULL;
	}
	binding->code_slide = 0;
	if (binding->names && by_id != STATUS_OK)
		return string_format(&binding->note, "%s is not used: %s",
				     image->lookup ? image->file.path : "the kernel image",
				     image->lookup ? "it is not of the kernel that ran" :
						     image->file.problem);
	// An image with the right id outranks a table that disagrees with it.
	binding->names = NULL;
	binding->table = NULL;
	TRY(offer_table(binding, image, NULL, fit_kernel));
	binding->code = binding->names;
	return NULL;
}

struct error *kernel_bind(struct binding *binding, struct catalog *catalog)
{
	TRY(kernel_bind_table(binding, catalog, fit_kernel));
	const struct symbol_file *image = NULL;
	if (catalog->only_file)
		binding->code = binding->names;
	else if (!binding->table || !binding->table->place.kcore.text[0] || catalog->options.lines)
		TRY(catalog_image(catalog, identity_kernel(&binding->identity).build_id, &image));
	if (image)
		TRY(bind_image(binding, image));
	return kernel_conclude(binding);
}

bool kernel_answer_from_kcore(const struct binding *binding, struct answer *answer)
{
	if (!binding->table || !binding->table->place.kcore.text[0])
		return false;
	answer->kcore = binding->table->place.kcore.text;
	return true;
}

void kernel_answer(const struct binding *binding, const struct question *question,
		   struct answer *answer)
{
	answer->address =
		binding->has_base ? binding->table_base + question->file_offset : question->ip;
	const struct symbol *symbol = binding_name(binding, question->is_caller, answer);
	// Code loaded after the recording began has no mapping of its own. Only a table that was
	// saved after it, in the same boot, can name it.
	if (symbol && symbol->module) {
		if (binding->table_base != binding->base || !binding->table ||
		    (binding->table->place.is_verified && !binding->table->place.is_live))
			answer_drop_name(answer);
		kernel_answer_from_kcore(binding, answer);
	} else if (binding->code) {
		answer->address += binding->code_slide;
		answer->start += binding->code_slide;
		answer->code = binding->code;
	} else {
		kernel_answer_from_kcore(binding, answer);
	}
}
