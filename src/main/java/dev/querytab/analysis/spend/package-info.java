/**
 * What was spent on compute: in total, by day, and by any dimension.
 *
 * <p>{@link Spend} sums the usage of a filter and knows which days are collected, so that a gap
 * shows as unknown and not as zero. {@link SpendNotes} writes the caveats that go beside its
 * figures.
 */
@NullMarked
package dev.querytab.analysis.spend;

import org.jspecify.annotations.NullMarked;
