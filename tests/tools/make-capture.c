// Writes the capture that a script on stdin describes, so that tests can make any shape of one.
// A line is a verb, then `key=value` words, then, after ` -- `, a name. Numbers are as in C.
// It follows linux/perf_event.h and perf's description of the format, and shares no code with the
// reader under test.
#include <linux/perf_event.h>
#include <stdio.h>
#include <zstd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"

enum { EVENTS_MAX = 8, ATTR_SIZE = 128, FIRST_ID = 100 };

struct event {
	char name[64];
	uint64_t fields, read_format, branch_type, registers, period;
};

static struct event events[EVENTS_MAX];
static size_t event_count;
static bool big, piped, bare, narrow, killed;
static uint64_t compression;
static char host[128] = "elsewhere", machine[32] = "x86_64";
static struct buffer records, build_ids;
static char *line, *name;

static void put(struct buffer *out, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		buffer_put_byte(out, (char)(value >> 8 * (big ? size - 1 - i : i)));
}

static void put_zeros(struct buffer *out, size_t count)
{
	while (count--)
		buffer_put_byte(out, 0);
}

static void put_name(struct buffer *out, const char *text)
{
	buffer_put_string(out, text);
	put_zeros(out, 8 - strlen(text) % 8);
}

static void put_counted_name(struct buffer *out, const char *text)
{
	put(out, strlen(text) / 8 * 8 + 8, 4);
	put_name(out, text);
}

static const char *word(const char *key)
{
	char pattern[32];
	snprintf(pattern, sizeof(pattern), " %s=", key);
	const char *found = strstr(line, pattern);
	return found ? found + strlen(pattern) : NULL;
}

static uint64_t number(const char *key, uint64_t otherwise)
{
	return word(key) ? strtoull(word(key), NULL, 0) : otherwise;
}

static size_t list(const char *key, uint64_t items[static 256])
{
	size_t count = 0;
	for (char *next = (char *)word(key); next; next = *next == ',' ? next + 1 : NULL)
		items[count++] = strtoull(next, &next, 0);
	return count;
}

static size_t put_build_id(struct buffer *out)
{
	size_t size = 0;
	for (const char *hex = word("id"); hex_digit_value(*hex) >= 0; hex += 2, size++)
		put(out, (uint8_t)(hex_digit_value(hex[0]) * 16 + hex_digit_value(hex[1])), 1);
	put_zeros(out, 20 - size);
	return size;
}

static void put_record(struct buffer *out, uint64_t type, uint64_t misc, struct buffer *body)
{
	put(out, type, 4);
	put(out, misc, 2);
	put(out, body->size + 8, 2);
	buffer_put(out, buffer_span(body));
	buffer_deinit(body);
}

static void put_task(struct buffer *out)
{
	put(out, number("pid", 1), 4);
	put(out, number("tid", number("pid", 1)), 4);
}

static void put_field(struct buffer *out, const struct event *event, uint64_t field, uint64_t value)
{
	if (!(event->fields & field))
		return;
	if (field == PERF_SAMPLE_TID) {
		put_task(out);
	} else if (field == PERF_SAMPLE_CPU) {
		put(out, value, 4);
		put(out, 0, 4);
	} else {
		put(out, value, 8);
	}
}

static void add_with_trailer(uint64_t type, uint64_t misc, struct buffer *body)
{
	put_field(body, events, PERF_SAMPLE_TID, 0);
	put_field(body, events, PERF_SAMPLE_TIME, number("time", 0));
	put_field(body, events, PERF_SAMPLE_ID, FIRST_ID);
	put_field(body, events, PERF_SAMPLE_STREAM_ID, FIRST_ID);
	put_field(body, events, PERF_SAMPLE_CPU, 0);
	put_field(body, events, PERF_SAMPLE_IDENTIFIER, FIRST_ID);
	put_record(&records, type, misc, body);
}

static void put_list(struct buffer *out, const char *key)
{
	uint64_t items[256];
	const size_t count = list(key, items);
	put(out, count, 8);
	for (size_t i = 0; i < count; i++)
		put(out, items[i], 8);
}

// Fields that no filter uses are filled with what would be noticed if it were taken for another.
static void put_unused_fields(struct buffer *out, const struct event *event)
{
	const uint64_t junk = 0x7777777777777777;
	if (event->fields & PERF_SAMPLE_RAW) {
		put(out, 12, 4);
		put(out, junk, 4);
		put(out, junk, 8);
	}
	put_field(out, event, PERF_SAMPLE_BRANCH_STACK, 1);
	for (size_t i = 0; i < 3 + (size_t)__builtin_popcountll(event->branch_type >> 17); i++)
		put_field(out, event, PERF_SAMPLE_BRANCH_STACK, junk);
	put_field(out, event, PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_ABI_NONE);
	put_field(out, event, PERF_SAMPLE_STACK_USER, 0);
	for (uint64_t field = PERF_SAMPLE_WEIGHT; field <= 1 << 24; field <<= 1)
		if (field != PERF_SAMPLE_IDENTIFIER)
			put_field(out, event, field, 0);
}

static void add_sample(struct buffer *body)
{
	const uint64_t index = number("event", 0);
	const struct event *event = &events[index % EVENTS_MAX];
	put_field(body, event, PERF_SAMPLE_IDENTIFIER, number("id", FIRST_ID + index));
	put_field(body, event, PERF_SAMPLE_IP, number("ip", 0));
	put_field(body, event, PERF_SAMPLE_TID, 0);
	put_field(body, event, PERF_SAMPLE_TIME, number("time", 1000));
	put_field(body, event, PERF_SAMPLE_ADDR, 0x1234);
	put_field(body, event, PERF_SAMPLE_ID, number("id", FIRST_ID + index));
	put_field(body, event, PERF_SAMPLE_STREAM_ID, 1);
	put_field(body, event, PERF_SAMPLE_CPU, number("cpu", 0));
	put_field(body, event, PERF_SAMPLE_PERIOD, number("period", 1));
	if (event->fields & PERF_SAMPLE_READ) {
		uint64_t values[256];
		const size_t count = list("values", values);
		put(body, count, 8);
		for (size_t i = 0; i < count; i++) {
			put(body, values[i], 8);
			put(body, FIRST_ID + i, 8);
		}
	}
	if (event->fields & PERF_SAMPLE_CALLCHAIN)
		put_list(body, "chain");
	put_unused_fields(body, event);
	put_record(&records, PERF_RECORD_SAMPLE, number("mode", PERF_RECORD_MISC_USER), body);
}

static void add_mmap(struct buffer *body)
{
	uint64_t misc = number("mode", PERF_RECORD_MISC_USER);
	put_task(body);
	put(body, number("start", 0), 8);
	put(body, number("size", 0x100000), 8);
	put(body, number("offset", 0), 8);
	if (word("id")) {
		misc |= 1 << 14;
		put(body, strspn(word("id"), "0123456789abcdef") / 2, 1);
		put_zeros(body, 3);
		put_build_id(body);
	} else {
		put(body, number("major", 0), 4);
		put(body, number("minor", 0), 4);
		put(body, number("inode", 0), 8);
		put(body, 0, 8);
	}
	put(body, number("prot", 5), 4);
	put(body, 2, 4);
	put_name(body, name);
	add_with_trailer(PERF_RECORD_MMAP2, misc, body);
}

static void add_build_id(struct buffer *body)
{
	put(body, UINT32_MAX, 4);
	put(body, put_build_id(body), 1);
	put_zeros(body, 3);
	put_name(body, name);
	put_record(&build_ids, piped ? 67 : 0,
		   number("mode", PERF_RECORD_MISC_USER) | (number("padded", 0) ? 0 : 1 << 15),
		   body);
}

static void add_event(void)
{
	const uint64_t usual = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			       PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
			       PERF_SAMPLE_CALLCHAIN;
	struct event *event = &events[event_count++ % EVENTS_MAX];
	snprintf(event->name, sizeof(event->name), "%s", name);
	event->fields = number("fields", usual) | number("also", 0);
	event->read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	event->branch_type = number("branches", 0);
	event->period = number("period", 4000);
}

static void set_shape(void)
{
	big = number("big", 0), piped = number("pipe", 0), bare = number("bare", 0);
	narrow = number("narrow", 0), killed = number("killed", 0);
	compression = number("zstd", 0);
}

static void add_task_record(const char *verb, struct buffer *body)
{
	const bool is_fork = strcmp(verb, "fork") == 0;
	if (!is_fork && strcmp(verb, "exit") != 0) {
		put_task(body);
		put_name(body, name);
		add_with_trailer(PERF_RECORD_COMM,
				 strcmp(verb, "exec") ? 0 : PERF_RECORD_MISC_COMM_EXEC, body);
		return;
	}
	put(body, number("pid", 1), 4);
	put(body, number("parent", 1), 4);
	put(body, number("tid", number("pid", 1)), 4);
	put(body, number("parent", 1), 4);
	put(body, number("time", 0), 8);
	add_with_trailer(is_fork ? PERF_RECORD_FORK : PERF_RECORD_EXIT, 0, body);
}

static void run_line(const char *verb)
{
	struct buffer body = { 0 };
	uint64_t words[256];
	if (strcmp(verb, "shape") == 0) {
		set_shape();
	} else if (strcmp(verb, "host") == 0) {
		snprintf(host, sizeof(host), "%s", name);
	} else if (strcmp(verb, "machine") == 0) {
		snprintf(machine, sizeof(machine), "%s", name);
	} else if (strcmp(verb, "event") == 0) {
		add_event();
	} else if (strcmp(verb, "sample") == 0) {
		add_sample(&body);
	} else if (strcmp(verb, "mmap") == 0) {
		add_mmap(&body);
	} else if (strcmp(verb, "buildid") == 0) {
		add_build_id(&body);
	} else if (strcmp(verb, "ksymbol") == 0) {
		put(&body, number("start", 0), 8);
		put(&body, number("size", 0), 4);
		put(&body, 1, 2);
		put(&body, number("gone", 0), 2);
		put_name(&body, name);
		add_with_trailer(PERF_RECORD_KSYMBOL, 0, &body);
	} else if (strcmp(verb, "round") == 0) {
		put_record(&records, 68, 0, &body);
	} else if (strcmp(verb, "record") == 0) {
		for (size_t i = 0, count = list("words", words); i < count; i++)
			put(&body, words[i], 8);
		add_with_trailer(number("type", 0), 0, &body);
	} else {
		add_task_record(verb, &body);
	}
}

// Cuts one zstd stream into records so small that those inside it span several.
static void compress_records(void)
{
	struct buffer plain = records, packed = { 0 };
	records = (struct buffer){ 0 };
	const size_t room = ZSTD_compressBound(plain.size);
	packed.size = ZSTD_compress(buffer_reserve(&packed, room), room, plain.data, plain.size, 1);
	for (struct span rest = buffer_span(&packed); rest.size; rest = span_skip(rest, 37)) {
		struct buffer body = { 0 };
		const struct span piece = span_head(rest, 37);
		if (compression == 83)
			put(&body, piece.size, 8);
		buffer_put(&body, piece);
		put_zeros(&body, compression == 83 ? -piece.size % 8 : 0);
		put_record(&records, compression, 0, &body);
	}
	buffer_deinit(&plain);
	buffer_deinit(&packed);
}

static void put_attr(struct buffer *out, const struct event *event)
{
	put(out, PERF_TYPE_SOFTWARE, 4);
	put(out, ATTR_SIZE, 4);
	put(out, (uint64_t)(event - events), 8);
	put(out, event->period, 8);
	put(out, event->fields, 8);
	put(out, event->read_format, 8);
	put(out, UINT64_C(1) << (big ? 63 - 18 : 18), 8); // sample_id_all
	put_zeros(out, 24);
	put(out, event->branch_type, 8);
	put_zeros(out, ATTR_SIZE - 80);
}

static const uint32_t features[] = { 2, 3, 6, 12 };

static void put_feature(struct buffer *out, uint32_t feature)
{
	if (feature == 2) {
		buffer_put(out, buffer_span(&build_ids));
	} else if (feature == 12) {
		put(out, event_count, 4);
		put(out, ATTR_SIZE, 4);
		for (size_t i = 0; i < event_count; i++) {
			put_attr(out, &events[i]);
			put(out, 1, 4);
			put_counted_name(out, events[i].name);
			put(out, FIRST_ID + i, 8);
		}
	} else {
		put_counted_name(out, feature == 3 ? host : machine);
	}
}

static void put_pipe(struct buffer *out)
{
	struct buffer body = { 0 };
	put(out, 16, 8);
	for (size_t i = 0; i < event_count; i++) {
		put_attr(&body, &events[i]);
		put(&body, FIRST_ID + i, 8);
		put_record(out, 64, 0, &body);
	}
	for (size_t i = 1; i < COUNT_OF(features); i++) {
		put(&body, features[i], 8);
		put_feature(&body, features[i]);
		put_record(out, 80, 0, &body);
	}
	buffer_put(out, buffer_span(&build_ids));
	buffer_put(out, buffer_span(&records));
}

static void put_file(struct buffer *out)
{
	const size_t ids_at = 104, attrs_at = ids_at + 8 * event_count;
	const size_t data_at = attrs_at + (ATTR_SIZE + 16) * event_count;
	const uint64_t words[] = { 104,      ATTR_SIZE + 16,
				   attrs_at, data_at - attrs_at,
				   data_at,  killed ? 0 : records.size,
				   0,        0 };
	for (size_t i = 0; i < COUNT_OF(words); i++)
		put(out, words[i], 8);
	put(out, 1 << 2 | 1 << 3 | 1 << 6 | 1 << 12, narrow ? 4 : 8);
	put_zeros(out, narrow ? 28 : 24);
	for (size_t i = 0; i < event_count; i++)
		put(out, FIRST_ID + i, 8);
	for (size_t i = 0; i < event_count; i++) {
		put_attr(out, &events[i]);
		put(out, ids_at + 8 * i, 8);
		put(out, 8, 8);
	}
	buffer_put(out, buffer_span(&records));
	CLEANUP(buffer_deinit) struct buffer sections = { 0 };
	const size_t sections_at = out->size + 16 * COUNT_OF(features);
	for (size_t i = 0; i < COUNT_OF(features) && !killed; i++) {
		const size_t start = sections.size;
		put_feature(&sections, features[i]);
		put(out, sections_at + start, 8);
		put(out, sections.size - start, 8);
	}
	buffer_put(out, buffer_span(&sections));
}

int main(void)
{
	for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		char *dashes = strstr(line, " -- ");
		name = dashes ? dashes + 4 : line + strlen(line);
		if (dashes)
			*dashes = '\0';
		// A name cannot hold a newline as it is, so a vertical tab stands for one.
		for (char *place; (place = strchr(name, '\v'));)
			*place = '\n';
		char verb[16];
		if (sscanf(line, "%15s", verb) == 1)
			run_line(verb);
	}
	if (compression)
		compress_records();
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	if (bare) {
		buffer_put(&out, buffer_span(&records));
	} else {
		put(&out, 0x32454c4946524550, 8);
		(piped ? put_pipe : put_file)(&out);
	}
	return out.size && fwrite(out.data, out.size, 1, stdout) != 1;
}
