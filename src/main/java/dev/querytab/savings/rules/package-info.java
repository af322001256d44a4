/** The savings rules, one class each, and the findings that they raise. */
@NullMarked
package dev.querytab.savings.rules;

import org.jspecify.annotations.NullMarked;
