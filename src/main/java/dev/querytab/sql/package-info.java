/** Reads GoogleSQL text: fingerprints, masking, and what a query's text says about its cost. */
@NullMarked
package dev.querytab.sql;

import org.jspecify.annotations.NullMarked;
