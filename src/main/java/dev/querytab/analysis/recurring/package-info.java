/** The work that ran in the last 30 days and is expected again, with its monthly run rate. */
@NullMarked
package dev.querytab.analysis.recurring;

import org.jspecify.annotations.NullMarked;
