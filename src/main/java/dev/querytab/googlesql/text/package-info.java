/** Reads GoogleSQL text: fingerprints, masking, and what a query's text says about its cost. */
@NullMarked
package dev.querytab.googlesql.text;

import org.jspecify.annotations.NullMarked;
