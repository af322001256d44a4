/** What was spent on compute: in total, by day, and by any dimension. */
@NullMarked
package dev.querytab.analysis.spend;

import org.jspecify.annotations.NullMarked;
