/** Each team's monthly statement. */
@NullMarked
package dev.querytab.analysis.showback;

import org.jspecify.annotations.NullMarked;
