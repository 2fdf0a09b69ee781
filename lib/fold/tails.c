#include "fold/tails.h"

#include "base/parallel.h"
#include "base/replace.h"
#include "fold/tail_sort.h"

enum { WORTH_THREADS = 4096, LOOK_AHEAD = 16, WRITE_SIZE = 256 << 10 };

// Strings with different last bytes cannot share, so each bucket is a task of its own.
struct buckets {
	const struct pool *pool;
	uint32_t *hosts;
	uint32_t *members;
	size_t ends[BYTE_VALUES];
	struct sort_item by_size[BYTE_VALUES]; // the values are the bytes
};

static uint8_t last_byte(struct span text)
{
	return text.size ? (uint8_t)span_end(text)[-1] : 0;
}

// Until its bucket is merged, a string's place in `hosts` holds its last byte.
static void fill_buckets(struct buckets *buckets)
{
	size_t counts[BYTE_VALUES] = { 0 };
	for (size_t i = 0; i < buckets->pool->count; i++)
		counts[buckets->hosts[i] = last_byte(pool_get(buckets->pool, i))]++;
	for (size_t byte = 0; byte < BYTE_VALUES; byte++)
		buckets->by_size[byte] = (struct sort_item){ counts[byte], byte };
	for (size_t byte = 1; byte < BYTE_VALUES; byte++)
		buckets->ends[byte] = buckets->ends[byte - 1] + counts[byte - 1];
	for (uint32_t i = 0; i < buckets->pool->count; i++)
		buckets->members[buckets->ends[buckets->hosts[i]]++] = i;
}

static bool ends_in(struct span text, struct span ending)
{
	return text.size >= ending.size &&
	       span_equal(span_skip(text, text.size - ending.size), ending);
}

// The last item is a host. Gives it the items before it that it ends in, and returns how many
// items are left.
static size_t take_host(const struct buckets *buckets, const struct sort_item *items, size_t count)
{
	uint32_t host = (uint32_t)items[count - 1].value;
	size_t left = count - 1;
	for (; left; left--) {
		if (left > LOOK_AHEAD)
			__builtin_prefetch(
				pool_get(buckets->pool, (size_t)items[left - LOOK_AHEAD].value)
					.data);
		if (!tail_sort_may_fold(items[left - 1]))
			break;
		const uint32_t guest = (uint32_t)items[left - 1].value;
		const struct span host_text = pool_get(buckets->pool, host);
		const struct span guest_text = pool_get(buckets->pool, guest);
		if (!ends_in(host_text, guest_text))
			break;
		if (guest_text.size == host_text.size)
			host = MIN(host, guest);
	}
	for (size_t i = left; i < count; i++)
		buckets->hosts[items[i].value] = host;
	return left;
}

// The largest come first, so that the threads finish together.
static struct error *merge_bucket(void *context, size_t rank)
{
	const struct buckets *buckets = context;
	const struct sort_item bucket = buckets->by_size[BYTE_VALUES - 1 - rank];
	size_t count = (size_t)bucket.key;
	const size_t start = buckets->ends[bucket.value] - count;
	AUTO_FREE struct sort_item *items = NULL;
	TRY(ALLOCATE_UNSET(items, count));
	for (size_t i = 0; i < count; i++)
		items[i].value = buckets->members[start + i];
	tail_sort(buckets->pool, items, count);
	while (count)
		count = take_host(buckets, items, count);
	return NULL;
}

static struct error *find_hosts(struct tails *tails, const struct pool *pool)
{
	// The offsets are not needed yet, and lend their memory.
	struct buckets buckets = { .pool = pool, .hosts = tails->hosts, .members = tails->offsets };
	fill_buckets(&buckets);
	TRY(sort_by_key(buckets.by_size, BYTE_VALUES));
	if (pool->count >= WORTH_THREADS)
		return parallel_for(BYTE_VALUES, merge_bucket, &buckets);
	for (size_t rank = 0; rank < BYTE_VALUES; rank++)
		TRY(merge_bucket(&buckets, rank));
	return NULL;
}

// The empty string ends every other, whatever its bucket.
static void rehouse_empty_strings(struct tails *tails, const struct pool *pool)
{
	size_t first = 0;
	while (first < pool->count && !pool->strings[first].size)
		first++;
	for (size_t i = 0; first < pool->count && i < pool->count; i++)
		if (!pool->strings[i].size)
			tails->hosts[i] = tails->hosts[first];
}

static void assign_offsets(struct tails *tails, const struct pool *pool)
{
	for (size_t i = 0; i < pool->count; i++) {
		if (tails->hosts[i] != i)
			continue;
		tails->offsets[i] = (uint32_t)tails->table_size;
		tails->table_size += pool->strings[i].size + 1;
		tails->host_count++;
	}
	for (size_t i = 0; i < pool->count; i++) {
		const uint32_t host = tails->hosts[i];
		tails->offsets[i] =
			tails->offsets[host] + pool->strings[host].size - pool->strings[i].size;
	}
}

struct error *tails_init(struct tails *tails, const struct pool *pool)
{
	*tails = (struct tails){ .pool = pool };
	TRY(ALLOCATE_UNSET(tails->hosts, pool->count));
	TRY(ALLOCATE_UNSET(tails->offsets, pool->count));
	TRY(find_hosts(tails, pool));
	rehouse_empty_strings(tails, pool);
	assign_offsets(tails, pool);
	return NULL;
}

void tails_deinit(struct tails *tails)
{
	free(tails->hosts);
	free(tails->offsets);
}

static struct error *write_table(const void *context, int fd, const char *name)
{
	const struct tails *tails = context;
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	for (size_t i = 0; i < tails->pool->count; i++) {
		if (tails->hosts[i] != i)
			continue;
		buffer_put(&out, pool_get(tails->pool, i));
		buffer_put_byte(&out, '\0');
		if (out.size >= WRITE_SIZE)
			TRY(file_flush(fd, &out, name));
	}
	return file_flush(fd, &out, name);
}

struct error *tails_save(const struct tails *tails, const char *path)
{
	return file_replace_by(path, write_table, tails);
}
