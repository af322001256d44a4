/** Why the bill changed, and where the month will end. */
@NullMarked
package dev.querytab.analysis.explain;

import org.jspecify.annotations.NullMarked;
