/** Priced usage under a filter: what every figure about compute is summed from. */
@NullMarked
package dev.querytab.analysis.usage;

import org.jspecify.annotations.NullMarked;
