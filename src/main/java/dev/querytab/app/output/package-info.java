/**
 * The answers of the reading commands, in the shapes that the command line, the API and CSV share.
 */
@NullMarked
package dev.querytab.app.output;

import org.jspecify.annotations.NullMarked;
