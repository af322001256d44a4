/** Days and months in the reporting zone. */
@NullMarked
package dev.querytab.model.time;

import org.jspecify.annotations.NullMarked;
