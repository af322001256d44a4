/** Numbers, SQL identifiers and URLs as we print them. */
@NullMarked
package dev.querytab.model.format;

import org.jspecify.annotations.NullMarked;
