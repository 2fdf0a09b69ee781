// The kernel proper. KASLR moves it as a whole, so one anchor symbol places it in any table.
#pragma once

#include "resolve/binding.h"
#include "resolve/catalog.h"

// KASLR and the module loader move things by whole pages.
enum { SMALLEST_PAGE = 4096 };

struct error *kernel_bind(struct binding *binding, struct catalog *catalog);
void kernel_answer(const struct binding *binding, const struct question *question,
		   struct answer *answer);

// Sets `names`, `table_base` and `status` if this table can name the binding's code.
typedef struct error *table_fit_fn(struct binding *binding, const struct symbol_file *symbols,
				   const struct kernel_table *table);
// Offers `fit` each table of the binding's kernel until one does. Problems are recorded.
struct error *kernel_bind_table(struct binding *binding, struct catalog *catalog,
				table_fit_fn *fit);
// Settles `problem` once all has been tried.
struct error *kernel_conclude(struct binding *binding);
// Where kcore came with the table: the code as it ran, at the addresses where it ran.
bool kernel_answer_from_kcore(const struct binding *binding, struct answer *answer);
