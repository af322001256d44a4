/** The embedded DuckDB file: opening, transactions, migrations and backups. */
@NullMarked
package dev.querytab.store;

import org.jspecify.annotations.NullMarked;
