/** Reads and checks the settings: a YAML file, which environment variables override. */
@NullMarked
package dev.querytab.config;

import org.jspecify.annotations.NullMarked;
