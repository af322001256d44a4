/** Google's bill set against our own figures. */
@NullMarked
package dev.querytab.invoice;

import org.jspecify.annotations.NullMarked;
