/* Tags: a byte for each row of a block, which belongs to something outside the pool, such as a view. A tag follows its
 * instance when that moves, and is 0 for a new one. Unlike a column, tags are never copied, saved or drawn. */
#pragma once

#include "base/cache.h"

/* The tags that `owner` has in a block's list, at least `rows` of them. NULL when memory is exhausted. */
uint8_t *myr_tags_ensure(myr_list *tags, myr_list *owner, uint32_t rows);
void myr_tags_reset(const myr_list *tags, uint32_t first, uint32_t end);
/* `to_rows` is the capacity of the destination. A tag for which there is no memory is lost. */
void myr_tags_move(const myr_list *from, uint32_t from_row, myr_list *to, uint32_t to_row, uint32_t to_rows);
