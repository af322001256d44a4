/** Reads jobs and table sizes from BigQuery, and says what to do when it cannot. */
@NullMarked
package dev.querytab.ingest.collect;

import org.jspecify.annotations.NullMarked;
