#include "resolve/resolver.h"

#include "base/dict_order.h"
#include "base/parallel.h"
#include "resolve/kernel.h"
#include "resolve/module.h"
#include "resolve/user.h"
#include "table/fields.h"

struct slot {
	pthread_mutex_t lock;
	atomic_bool is_bound;
	struct binding binding;
};

struct error *resolver_init(struct resolver *resolver, const struct catalog_options *options)
{
	*resolver = (struct resolver){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.kernel_lock = PTHREAD_MUTEX_INITIALIZER,
		.slots = DICT_OF(struct slot *),
	};
	return catalog_init(&resolver->catalog, options);
}

static struct slot *slot_at(const struct resolver *resolver, uint32_t entry)
{
	return *(struct slot **)dict_value(&resolver->slots, entry);
}

void resolver_deinit(struct resolver *resolver)
{
	for (uint32_t entry = 0; entry < resolver->slots.count; entry++) {
		struct slot *slot = slot_at(resolver, entry);
		if (slot)
			binding_deinit(&slot->binding);
		free(slot);
	}
	dict_deinit(&resolver->slots);
	arena_deinit(&resolver->strings);
	catalog_deinit(&resolver->catalog);
}

void resolver_cache_deinit(struct resolver_cache *cache)
{
	dict_deinit(&cache->slots);
	buffer_deinit(&cache->key);
	buffer_deinit(&cache->latest_key);
}

static struct error *find_slot(struct resolver *resolver, struct span key,
			       const struct binding *wanted, struct slot **found)
{
	uint32_t entry;
	TRY(dict_add(&resolver->slots, key, &entry, NULL));
	struct slot **slot = dict_value(&resolver->slots, entry);
	if (!*slot) {
		struct identity kept = wanted->identity;
		TRY(arena_copy(&resolver->strings, kept.path, &kept.path));
		TRY(arena_copy(&resolver->strings, kept.build_id, &kept.build_id));
		TRY(arena_copy(&resolver->strings, kept.anchor, &kept.anchor));
		TRY(arena_copy(&resolver->strings, kept.origin, &kept.origin));
		TRY(ALLOCATE(*slot, 1));
		**slot = (struct slot){
			.lock = PTHREAD_MUTEX_INITIALIZER,
			.binding = { kept, wanted->has_base, wanted->base, wanted->extent,
				     .status = STATUS_NO_OBJECT },
		};
	}
	*found = *slot;
	return NULL;
}

static struct error *bind_anew(struct resolver *resolver, struct binding *binding)
{
	const enum code_kind kind = binding->identity.kind;
	if (kind == CODE_REGISTERED)
		return NULL;
	if (kind != CODE_KERNEL && kind != CODE_MODULE)
		return user_bind(binding, &resolver->catalog);
	pthread_mutex_lock(&resolver->kernel_lock);
	struct error *err =
		(kind == CODE_KERNEL ? kernel_bind : module_bind)(binding, &resolver->catalog);
	pthread_mutex_unlock(&resolver->kernel_lock);
	return err;
}

static struct error *bind_once(struct resolver *resolver, struct slot *slot)
{
	if (slot->is_bound)
		return NULL;
	pthread_mutex_lock(&slot->lock);
	struct error *err = slot->is_bound ? NULL : bind_anew(resolver, &slot->binding);
	slot->is_bound = true;
	pthread_mutex_unlock(&slot->lock);
	return err;
}

static struct error *find_by_key(struct resolver *resolver, struct resolver_cache *cache,
				 const struct place_columns *columns, const struct table_row *row,
				 const uint64_t *base, bool is_kernel)
{
	cache->slots.value_size = sizeof(struct slot *);
	uint32_t entry;
	TRY(dict_add(&cache->slots, buffer_span(&cache->key), &entry, NULL));
	struct slot **known = dict_value(&cache->slots, entry);
	if (!*known) {
		const struct span path = table_text(row, columns->object);
		const struct span anchor = table_text(row, columns->anchor);
		const enum code_kind kind = code_kind_of(path, anchor, is_kernel);
		struct binding wanted = {
			{ kind, path, table_text(row, columns->build_id), anchor,
			  table_text(row, columns->origin) },
			.has_base = base && (kind != CODE_KERNEL || anchor.size),
			.base = base ? *base : 0,
		};
		TRY(table_decimal(row, columns->extent, &wanted.extent));
		pthread_mutex_lock(&resolver->lock);
		struct error *err = find_slot(resolver, buffer_span(&cache->key), &wanted, known);
		pthread_mutex_unlock(&resolver->lock);
		TRY(err);
	}
	cache->latest = *known;
	const struct buffer older = cache->latest_key;
	cache->latest_key = cache->key;
	cache->key = older;
	return NULL;
}

static struct error *find_row(struct resolver *resolver, struct resolver_cache *cache,
			      const struct place_columns *columns, const struct table_row *row,
			      struct question *question, struct slot **slot)
{
	uint64_t caller;
	TRY(table_hex(row, columns->ip, &question->ip));
	TRY(table_hex(row, columns->file_offset, &question->file_offset));
	TRY(table_decimal(row, columns->caller, &caller));
	question->is_caller = caller != 0;

	const struct span object = table_field(row, columns->object);
	const bool is_kernel = span_is(table_field(row, columns->mode), "kernel") ||
			       span_starts(object, KERNEL_OBJECT);
	const bool has_offset = table_field(row, columns->file_offset).size > 0;
	*slot = NULL;
	// A kernel that the capture never maps has no name, but an id or an origin.
	const bool is_identified = object.size || table_field(row, columns->build_id).size ||
				   table_field(row, columns->origin).size;
	if (is_kernel ? !is_identified : !object.size || !has_offset)
		return NULL;

	// A file is the same wherever it was loaded; the kernel's load address tells boots apart.
	const uint64_t base = question->ip - question->file_offset;
	struct buffer *key = &cache->key;
	key->size = 0;
	table_put_field(key, object);
	table_put_field(key, table_field(row, columns->build_id));
	table_put_field(key, table_field(row, columns->origin));
	if (is_kernel) {
		table_put_field(key, table_field(row, columns->anchor));
		table_put_field(key, table_field(row, columns->extent));
		buffer_put(key, has_offset ? SPAN_OF_VALUE(base) : SPAN(""));
	}
	TRY(buffer_check(key));
	if (!span_equal(buffer_span(key), buffer_span(&cache->latest_key)))
		TRY(find_by_key(resolver, cache, columns, row,
				is_kernel && has_offset ? &base : NULL, is_kernel));
	*slot = cache->latest;
	return NULL;
}

struct error *resolver_find_row(struct resolver *resolver, struct resolver_cache *cache,
				const struct place_columns *columns, const struct table_row *row,
				struct question *question, struct binding **binding, bool *is_ready)
{
	struct slot *slot;
	TRY(find_row(resolver, cache, columns, row, question, &slot));
	*binding = slot ? &slot->binding : NULL;
	*is_ready = !slot || slot->is_bound;
	return NULL;
}

struct waiting {
	struct resolver *resolver;
	struct slot *const *slots;
};

static struct error *bind_one(void *context, size_t index)
{
	const struct waiting *waiting = context;
	return waiting->slots[index] ? bind_once(waiting->resolver, waiting->slots[index]) : NULL;
}

struct error *resolver_bind_waiting(struct resolver *resolver, struct resolver_cache *cache)
{
	const uint32_t first = cache->bound_count;
	if (first == cache->slots.count)
		return NULL;
	cache->bound_count = cache->slots.count;
	struct waiting waiting = { resolver, dict_value(&cache->slots, first) };
	return parallel_for(cache->slots.count - first, bind_one, &waiting);
}

void resolver_answer(struct binding *binding, const struct question *question,
		     struct answer *answer)
{
	*answer = (struct answer){ .status = binding ? binding->status : STATUS_NO_OBJECT };
	if (binding && binding->identity.kind == CODE_REGISTERED)
		*answer = (struct answer){ STATUS_OK, true, question->ip, binding->identity.path,
					   .start = binding->base };
	if (!binding || !binding->names)
		return;
	if (binding->identity.kind == CODE_KERNEL)
		kernel_answer(binding, question, answer);
	else if (binding->identity.kind == CODE_MODULE)
		module_answer(binding, question, answer);
	else
		user_answer(binding, question, answer);
	if (answer->status == STATUS_NO_SYMBOL && !binding->lacks_symbols)
		binding->lacks_symbols = true;
}

struct error *resolver_each(const struct resolver *resolver, binding_fn *visit, void *context)
{
	AUTO_FREE uint32_t *entries = NULL;
	TRY(dict_sorted_entries(&resolver->slots, &entries));
	for (uint32_t i = 0; i < resolver->slots.count; i++)
		if (slot_at(resolver, entries[i]))
			TRY(visit(context, &slot_at(resolver, entries[i])->binding));
	return NULL;
}
