#include "perf/queue.h"

#include "base/bytes.h"
#include "base/memory.h"

// The body follows, padded to keep the next one aligned.
struct queued {
	uint64_t offset;
	uint16_t type, misc, size, event;
	uint32_t source;
};

void record_queue_deinit(struct record_queue *queue)
{
	buffer_deinit(&queue->records);
	buffer_deinit(&queue->spare);
	free(queue->items);
}

static size_t stored_size(size_t body_size)
{
	return sizeof(struct queued) + (size_t)align_up(body_size, _Alignof(struct queued));
}

struct error *record_queue_add(struct record_queue *queue, const struct perf_record *record,
			       uint32_t source)
{
	TRY(GROW(queue->items, queue->capacity, queue->count + 1));
	const size_t size = stored_size(record->body.size);
	struct queued *queued = (struct queued *)buffer_reserve(&queue->records, size);
	if (!queued)
		return error_no_memory();
	*queued = (struct queued){ record->offset,
				   (uint16_t)record->type,
				   record->misc,
				   (uint16_t)record->body.size,
				   (uint16_t)record->event,
				   source };
	memcpy(queued + 1, record->body.data, record->body.size);
	queue->items[queue->count++] = (struct sort_item){ record->time, queue->records.size };
	queue->records.size += size;
	return NULL;
}

bool record_queue_is_worth_releasing(const struct record_queue *queue)
{
	return queue->records.size > queue->size_after_release + queue->size_after_release / 2;
}

static const struct queued *queued_at(const struct record_queue *queue, size_t item)
{
	return (const struct queued *)(queue->records.data + queue->items[item].value);
}

static struct error *keep_from(struct record_queue *queue, size_t first)
{
	struct buffer kept = queue->spare;
	kept.size = 0;
	for (size_t i = first; i < queue->count; i++) {
		const struct queued *queued = queued_at(queue, i);
		queue->items[i - first] = (struct sort_item){ queue->items[i].key, kept.size };
		buffer_put(&kept, (struct span){ (const char *)queued, stored_size(queued->size) });
	}
	queue->count -= first;
	queue->spare = queue->records;
	queue->records = kept;
	queue->size_after_release = kept.size;
	return buffer_check(&kept);
}

struct error *record_queue_release(struct record_queue *queue, uint64_t latest, record_fn *visit,
				   void *context)
{
	TRY(sort_by_key(queue->items, queue->count));
	size_t released = 0;
	for (; released < queue->count && queue->items[released].key <= latest; released++) {
		const struct queued *queued = queued_at(queue, released);
		const struct perf_record record = {
			.type = queued->type,
			.misc = queued->misc,
			.body = { (const char *)(queued + 1), queued->size },
			.offset = queued->offset,
			.time = queue->items[released].key,
			.event = queued->event,
		};
		TRY(visit(context, &record, queued->source));
	}
	return keep_from(queue, released);
}
