/** Writes table sizes, billing models and billable storage. */
@NullMarked
package dev.querytab.store.sizes;

import org.jspecify.annotations.NullMarked;
