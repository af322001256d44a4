/**
 * Slots used against slots billed, and what the same work would cost under other ways of paying.
 */
@NullMarked
package dev.querytab.analysis.capacity;

import org.jspecify.annotations.NullMarked;
