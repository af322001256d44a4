/** The dashboard's server. */
@NullMarked
package dev.querytab.app.web;

import org.jspecify.annotations.NullMarked;
