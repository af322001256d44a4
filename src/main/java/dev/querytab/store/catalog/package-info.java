/** Writes and reads table layouts, options, partitions, streaming totals and query plans. */
@NullMarked
package dev.querytab.store.catalog;

import org.jspecify.annotations.NullMarked;
