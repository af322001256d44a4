/** Reading text files, and the error for bad input. */
@NullMarked
package dev.querytab.model.input;

import org.jspecify.annotations.NullMarked;
