/** A made-up online shop, whose jobs and tables go in through the same door as real ones. */
@NullMarked
package dev.querytab.app.demo;

import org.jspecify.annotations.NullMarked;
