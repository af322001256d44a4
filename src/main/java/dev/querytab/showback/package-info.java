/** Each team's monthly statement. */
@NullMarked
package dev.querytab.showback;

import org.jspecify.annotations.NullMarked;
