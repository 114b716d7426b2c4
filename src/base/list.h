/* Intrusive doubly linked lists. Zeroed is empty, and a list may be moved by assignment. */
#pragma once

#include <stddef.h>

typedef struct myr_link {
    struct myr_link *previous, *next;
} myr_link;

typedef struct myr_list {
    myr_link *first, *last;
} myr_list;

static inline void *myr_link_container(myr_link *link, size_t offset) {
    return link ? (char *)link - offset : NULL;
}

#define MYR_CONTAINER(link, type, member) ((type *)myr_link_container(link, offsetof(type, member)))

/* The body may unlink or free `item`, but no other member. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH(type, item, list, member)                                     \
    for (type *item = MYR_CONTAINER((list).first, type, member), *item##_next; \
         item && (item##_next = MYR_CONTAINER(item->member.next, type, member), 1); item = item##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline void myr_list_append(myr_list *list, myr_link *link) {
    *link = (myr_link){list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void myr_list_prepend(myr_list *list, myr_link *link) {
    *link = (myr_link){NULL, list->first};
    *(list->first ? &list->first->previous : &list->last) = link;
    list->first = link;
}

static inline void myr_list_insert_before(myr_list *list, myr_link *link, myr_link *next) {
    *link = (myr_link){next->previous, next};
    *(next->previous ? &next->previous->next : &list->first) = link;
    next->previous = link;
}

static inline void myr_list_remove(myr_list *list, myr_link *link) {
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}
