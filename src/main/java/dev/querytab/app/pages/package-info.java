/** What each page says, as panels of tables and charts. The web package renders and serves them. */
@NullMarked
package dev.querytab.app.pages;

import org.jspecify.annotations.NullMarked;
