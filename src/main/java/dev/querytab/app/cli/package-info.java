/** The command line. Only serve and demo start Quarkus, so the other commands are quick. */
@NullMarked
package dev.querytab.app.cli;

import org.jspecify.annotations.NullMarked;
