/** What each page says, as panels of tables and charts. The web package renders and serves them. */
@NullMarked
package dev.querytab.pages;

import org.jspecify.annotations.NullMarked;
