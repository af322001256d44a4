package dev.querytab.app.pages;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks the {@code @GET} method that serves a page. List its class in {@link SiteMap}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface PageInfo {
  /** Shown in the navigation, in the browser's tab and above the headline. */
  String title();

  /** The place in the navigation, lowest first. 0 leaves the page out of it. */
  int position() default 0;

  /** The query parameters that it reads, beside the period, the filters and {@code csv}. */
  String[] options() default {};

  /** Whether the welcome page is shown in its place while the store has no jobs. */
  boolean needsJobs() default false;

  /** Whether it posts forms. Such a page gets a CSRF token, and is never cached. */
  boolean forms() default false;
}
