/** Google's bill set against our own figures. */
@NullMarked
package dev.querytab.analysis.invoice;

import org.jspecify.annotations.NullMarked;
