/** Reads and checks the settings: a YAML file under environment variables. */
@NullMarked
package dev.querytab.config;

import org.jspecify.annotations.NullMarked;
