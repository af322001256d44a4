/**
 * Slots used against slots billed, and what the same work would cost under other ways of paying.
 */
@NullMarked
package dev.querytab.capacity;

import org.jspecify.annotations.NullMarked;
