/**
 * The dashboard. A page is a JAX-RS resource, declared by {@code @PageInfo} and listed in {@code
 * SiteMap}, that builds a typed record for its Qute template in web/templates/pages.
 */
@NullMarked
package dev.querytab.app.pages;

import org.jspecify.annotations.NullMarked;
