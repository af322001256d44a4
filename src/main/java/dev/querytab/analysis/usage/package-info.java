/**
 * Priced usage under a filter, from which every figure about compute is summed. {@link
 * dev.querytab.analysis.usage.Usage} is the way in, and the derived tables behind it are kept by
 * {@link dev.querytab.analysis.usage.UsageUpdater}.
 */
@NullMarked
package dev.querytab.analysis.usage;

import org.jspecify.annotations.NullMarked;
