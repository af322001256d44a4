/** Dimensions, and the filters, budgets and team rules that are written in them. */
@NullMarked
package dev.querytab.model.filter;

import org.jspecify.annotations.NullMarked;
