/** The embedded DuckDB file: opening, transactions and migrations. */
@NullMarked
package dev.querytab.store;

import org.jspecify.annotations.NullMarked;
