/** Turns rows of Google's views, from a file or from the API, into our records. */
@NullMarked
package dev.querytab.ingest.rows;

import org.jspecify.annotations.NullMarked;
