/** Checks SQL before it is run: by the SQL rules, by a dry run, and against its own history. */
@NullMarked
package dev.querytab.savings.check;

import org.jspecify.annotations.NullMarked;
