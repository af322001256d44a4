/** A made-up online company, whose jobs and tables are stored by the same code as real ones. */
@NullMarked
package dev.querytab.app.demo;

import org.jspecify.annotations.NullMarked;
