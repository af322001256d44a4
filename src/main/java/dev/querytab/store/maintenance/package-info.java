/** Retention, and erasing a person from history. */
@NullMarked
package dev.querytab.store.maintenance;

import org.jspecify.annotations.NullMarked;
