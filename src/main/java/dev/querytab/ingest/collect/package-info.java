/**
 * Reads jobs, table metadata, capacity and bills from BigQuery, and explains any failure. {@link
 * Collector} is the entry point.
 */
@NullMarked
package dev.querytab.ingest.collect;

import org.jspecify.annotations.NullMarked;
