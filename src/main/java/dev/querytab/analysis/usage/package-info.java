/**
 * Priced usage under a filter, from which every figure about compute is summed. {@link
 * dev.querytab.analysis.usage.Usage} is the way in; the cube behind it is private to this package.
 */
@NullMarked
package dev.querytab.analysis.usage;

import org.jspecify.annotations.NullMarked;
