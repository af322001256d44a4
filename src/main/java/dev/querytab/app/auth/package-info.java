/** Who sent a request, and what they may do: passwords, sessions, tokens, OIDC and IAP. */
@NullMarked
package dev.querytab.app.auth;

import org.jspecify.annotations.NullMarked;
