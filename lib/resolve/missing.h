// Says once each thing that the resolver lacked, and how to get it.
#pragma once

#include "resolve/resolver.h"

struct error *report_missing(const struct resolver *resolver, warning_fn *warn);
