/** The results of the reporting commands, in forms that the command line, the API and CSV share. */
@NullMarked
package dev.querytab.app.output;

import org.jspecify.annotations.NullMarked;
