/** Writes reservations, commitments and slot use. */
@NullMarked
package dev.querytab.store.capacity;

import org.jspecify.annotations.NullMarked;
