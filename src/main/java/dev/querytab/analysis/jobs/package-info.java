/** Single jobs and query texts, read from the store: lists, details and search. */
@NullMarked
package dev.querytab.analysis.jobs;

import org.jspecify.annotations.NullMarked;
