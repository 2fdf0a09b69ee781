#include "samples/objects.h"

#include "archive/host.h"
#include "samples/clock.h"
#include "table/fields.h"

void code_objects_init(struct code_objects *objects, const struct perf_capture *capture)
{
	*objects = (struct code_objects){
		.capture = capture,
		.by_record = DICT_OF(struct code_object *),
		.latest_by_path = DICT_OF(struct file_key),
	};
}

void code_objects_deinit(struct code_objects *objects)
{
	dict_deinit(&objects->by_record);
	dict_deinit(&objects->latest_by_path);
	arena_deinit(&objects->memory);
	buffer_deinit(&objects->scratch);
}

static struct error *create_object(struct code_objects *objects, const struct object_record *record,
				   struct code_object **created)
{
	struct code_object *object = arena_allocate(&objects->memory, sizeof(*object));
	if (!object)
		return error_no_memory();
	*object =
		(struct code_object){ .recorded = *record, .number = objects->by_record.count - 1 };
	*created = object;
	TRY(arena_copy(&objects->memory, record->path, &object->recorded.path));
	TRY(arena_copy(&objects->memory, record->anchor, &object->recorded.anchor));
	TRY(arena_copy(&objects->memory, record->build_id, &object->recorded.build_id));

	struct buffer *key = &objects->scratch;
	key->size = 0;
	buffer_put(key, SPAN_OF_VALUE(record->file.major));
	buffer_put(key, SPAN_OF_VALUE(record->file.minor));
	buffer_put(key, record->path);
	TRY(buffer_check(key));
	return dict_add(&objects->latest_by_path, buffer_span(key), &object->path_entry, NULL);
}

struct error *code_objects_add(struct code_objects *objects, const struct object_record *record,
			       uint64_t time, struct code_object **object)
{
	struct buffer *key = &objects->scratch;
	key->size = 0;
	buffer_put(key, SPAN_OF_VALUE(record->kind));
	buffer_put(key, SPAN_OF_VALUE(record->file));
	table_put_field(key, record->path);
	table_put_field(key, record->anchor);
	buffer_put(key, record->build_id);
	TRY(buffer_check(key));

	uint32_t entry;
	bool added;
	TRY(dict_add(&objects->by_record, buffer_span(key), &entry, &added));
	struct code_object **stored = dict_value(&objects->by_record, entry);
	if (added) {
		TRY(create_object(objects, record, stored));
		(*stored)->first_mapped = time;
	}
	*object = *stored;
	if (record->kind == CODE_KERNEL && record->build_id.size)
		objects->mapped_kernel_id = (*object)->recorded.build_id;
	if (time && !objects->is_complete)
		*(struct file_key *)dict_value(&objects->latest_by_path, (*object)->path_entry) =
			record->file;
	return NULL;
}

static uint64_t first_use(const struct code_objects *objects, const struct code_object *object)
{
	return recording_moment(objects->capture, object->first_mapped ?
							  object->first_mapped :
							  objects->first_sample_time);
}

// perf reads the ids in its header from whatever is at each path when the recording ends. The
// capture shows a successor that was mapped; the recording machine shows one that was not.
static bool was_replaced(const struct code_objects *objects, const struct code_object *object,
			 struct span build_id)
{
	const struct file_key *own = &object->recorded.file;
	const struct file_key *latest = dict_value(&objects->latest_by_path, object->path_entry);
	if (!own->inode)
		return false;
	if (latest->inode && (own->inode != latest->inode ||
			      (own->generation && own->generation != latest->generation)))
		return true;
	const struct perf_capture *capture = objects->capture;
	const struct file_use use = { capture->metadata.host, *own, recording_start(capture),
				      first_use(objects, object), recording_end(capture) };
	return host_file_was_succeeded(object->recorded.path.data, build_id, &use);
}

static struct span find_build_id(const struct code_objects *objects,
				 const struct code_object *object)
{
	const struct perf_metadata *metadata = &objects->capture->metadata;
	if (object->recorded.build_id.size)
		return object->recorded.build_id;
	if (object->recorded.kind == CODE_KERNEL)
		return metadata->kernel_build_id;
	return perf_metadata_build_id(metadata, object->recorded.path);
}

static void put_origin(const struct code_objects *objects, const struct code_object *object,
		       struct buffer *out)
{
	const struct perf_metadata *metadata = &objects->capture->metadata;
	const struct object_record *recorded = &object->recorded;
	const struct span kernel_id = objects->mapped_kernel_id.size ? objects->mapped_kernel_id :
								       metadata->kernel_build_id;
	CLEANUP(buffer_deinit) struct buffer key = { 0 };
	if (recorded->kind != CODE_FILE)
		kernel_key_put(metadata->release, kernel_id, &key);
	else if (recorded->file.inode)
		file_key_put(&recorded->file, &key);
	else
		return;
	// A program writes its symbol map as it runs.
	const uint64_t time = recorded->kind == CODE_JIT ? recording_end(objects->capture) :
							   first_use(objects, object);
	origin_put(&(struct origin){ time, buffer_span(&key), metadata->host }, out);
	out->failed |= key.failed;
}

static struct error *keep_scratch(struct code_objects *objects, struct span *kept)
{
	TRY(buffer_check(&objects->scratch));
	TRY(arena_copy(&objects->memory, buffer_span(&objects->scratch), kept));
	objects->scratch.size = 0;
	return NULL;
}

static struct error *keep_fields(struct code_objects *objects, struct code_object *object)
{
	struct buffer *fields = &objects->scratch;
	table_put_text(fields, object->identity.path);
	escape(fields, object->identity.build_id);
	TRY(keep_scratch(objects, &object->leading_fields));
	table_put_text(fields, object->identity.anchor);
	table_put_text(fields, object->identity.origin);
	if (object->recorded.extent)
		buffer_put_decimal(fields, object->recorded.extent);
	return keep_scratch(objects, &object->trailing_fields);
}

struct error *code_objects_describe(struct code_objects *objects, struct code_object *object)
{
	if (object->is_described)
		return NULL;
	const struct object_record *recorded = &object->recorded;
	struct identity *identity = &object->identity;
	*identity = (struct identity){ recorded->kind, recorded->path, .anchor = recorded->anchor };

	const struct span build_id = find_build_id(objects, object);
	objects->scratch.size = 0;
	buffer_put_hex_bytes(&objects->scratch, build_id);
	TRY(keep_scratch(objects, &identity->build_id));
	const bool id_is_a_successors =
		build_id.size && was_replaced(objects, object, identity->build_id);
	if (id_is_a_successors)
		identity->build_id = SPAN("");

	// As in perf, a module goes by its path only where the capture has its id.
	if (recorded->kind == CODE_MODULE && !build_id.size) {
		buffer_put_byte(&objects->scratch, '[');
		identity_put_module_name(identity, &objects->scratch);
		buffer_put_byte(&objects->scratch, ']');
		TRY(keep_scratch(objects, &identity->path));
	}

	// A module's own id does not say which kernel's table names it.
	if (id_is_a_successors)
		buffer_put_string(&objects->scratch, ORIGIN_REPLACED);
	else if (recorded->kind == CODE_MODULE ||
		 (!build_id.size && recorded->kind != CODE_REGISTERED))
		put_origin(objects, object, &objects->scratch);
	TRY(keep_scratch(objects, &identity->origin));

	TRY(keep_fields(objects, object));
	object->is_described = true;
	return NULL;
}
