/** Parses GoogleSQL, as written or masked, into a syntax tree. */
@NullMarked
package dev.querytab.googlesql.syntax;

import org.jspecify.annotations.NullMarked;
