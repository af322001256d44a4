/** What BigQuery reports: jobs, table sizes, reservations and invoice lines. */
@NullMarked
package dev.querytab.model.facts;

import org.jspecify.annotations.NullMarked;
