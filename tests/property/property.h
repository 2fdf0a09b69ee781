// What seeded property tests share. A test is a program whose one argument is the seed.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

#define CHECK(condition) check_property(condition, #condition, __FILE__, __LINE__)

static uint64_t random_state;

static inline void check_property(bool holds, const char *text, const char *file, int line)
{
	if (holds)
		return;
	fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, text);
	exit(EXIT_FAILURE);
}

static inline void seed_from_arguments(int argc, char **argv)
{
	CHECK(argc == 2 && parse_decimal(span_of(argv[1]), &random_state));
}

// SplitMix64: the same on every host.
static inline uint64_t random_word(void)
{
	uint64_t word = random_state += 0x9e3779b97f4a7c15;
	word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
	word = (word ^ word >> 27) * 0x94d049bb133111eb;
	return word ^ word >> 31;
}

static inline size_t random_below(size_t limit)
{
	return (size_t)(random_word() % limit);
}
