/**
 * The Quarkus application: its beans, start-up, schedule, request filter, sign-in routes and API.
 */
@NullMarked
package dev.querytab.app.web;

import org.jspecify.annotations.NullMarked;
