/** The dashboard's server. */
@NullMarked
package dev.querytab.web;

import org.jspecify.annotations.NullMarked;
