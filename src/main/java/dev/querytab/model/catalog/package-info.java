/** Tables' columns, options, partitions and streaming, and the query plans of costly jobs. */
@NullMarked
package dev.querytab.model.catalog;

import org.jspecify.annotations.NullMarked;
