/** The one place where a job becomes money, and the one where a stored byte does. */
@NullMarked
package dev.querytab.pricing;

import org.jspecify.annotations.NullMarked;
