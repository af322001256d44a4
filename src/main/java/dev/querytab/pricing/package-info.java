/** List prices, and the only code that turns jobs and stored bytes into money. */
@NullMarked
package dev.querytab.pricing;

import org.jspecify.annotations.NullMarked;
