/** The recent workload and tables, gathered once in the forms that the savings rules ask about. */
@NullMarked
package dev.querytab.savings.evidence;

import org.jspecify.annotations.NullMarked;
