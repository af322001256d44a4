/** Single jobs and query texts, read from the store: lists, details and search. */
@NullMarked
package dev.querytab.jobs;

import org.jspecify.annotations.NullMarked;
