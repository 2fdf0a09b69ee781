#include "pack/collect.h"

#include "pack/members.h"
#include "resolve/resolver.h"

struct collection {
	const struct collect_options *options;
	struct resolver resolver;
	struct resolver_cache cache;
	struct place_columns columns;
	struct pack pack;
	size_t named_count;
};

static void collection_deinit(struct collection *collection)
{
	pack_deinit(&collection->pack);
	resolver_cache_deinit(&collection->cache);
	resolver_deinit(&collection->resolver);
}

static struct error *note_object(void *context, const struct table_row *row)
{
	struct collection *collection = context;
	struct question question;
	struct binding *binding;
	bool is_ready;
	return resolver_find_row(&collection->resolver, &collection->cache, &collection->columns,
				 row, &question, &binding, &is_ready);
}

static struct error *add_binding(void *context, const struct binding *binding)
{
	struct collection *collection = context;
	const enum code_kind kind = binding->identity.kind;
	if (kind == CODE_KERNEL && collection->options->sources.kernel_image && !binding->code)
		return error_create("%s", binding->note ? binding->note : binding->problem);
	if (binding->problem)
		collection->options->warn("not packed: %s", binding->problem);
	collection->named_count += binding->names != NULL;
	if (kind == CODE_KERNEL || kind == CODE_MODULE)
		TRY(pack_add_kernel(&collection->pack, binding));
	return kind == CODE_KERNEL || kind == CODE_REGISTERED ?
		       NULL :
		       pack_add_object(&collection->pack, binding);
}

struct error *collect(struct table_reader *rows, const struct collect_options *options)
{
	CLEANUP(collection_deinit) struct collection collection = { .options = options };
	struct pack *pack = &collection.pack;
	*pack = (struct pack){ { .directory = options->directory },
			       &collection.resolver.catalog.archive,
			       .symbols_only = options->symbols_only };
	TRY(resolver_init(&collection.resolver, &options->sources));
	struct table_header *header = table_reader_header(rows);
	if (header->count) {
		TRY(table_require(header, "ip", &collection.columns.ip));
		TRY(place_columns_find(&collection.columns, header));
		TRY(table_reader_each(rows, note_object, &collection));
		TRY(resolver_bind_waiting(&collection.resolver, &collection.cache));
	}

	buffer_put_string(&pack->manifest, MANIFEST_HEADER);
	TRY(resolver_each(&collection.resolver, add_binding, &collection));
	if (!collection.named_count)
		return error_create(
			"there is nothing to pack: no sample lies in an object that is here");
	TRY(buffer_check(&pack->manifest));
	TRY(staging_write(&pack->staging, SPAN(MANIFEST_NAME), buffer_span(&pack->manifest)));
	return staging_write(&pack->staging, SPAN(FORMAT_NAME), SPAN(FORMAT_VERSION "\n"));
}
