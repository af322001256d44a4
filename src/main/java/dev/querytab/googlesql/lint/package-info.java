/** Works out what a parsed query reads, and checks it against the SQL rules. */
@NullMarked
package dev.querytab.googlesql.lint;

import org.jspecify.annotations.NullMarked;
