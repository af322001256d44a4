/** The embedded DuckDB file, and the one door through which facts enter it. */
@NullMarked
package dev.querytab.store;

import org.jspecify.annotations.NullMarked;
