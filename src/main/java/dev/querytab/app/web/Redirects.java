package dev.querytab.app.web;

import dev.querytab.model.format.Urls;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** Redirects by path alone, so that the browser keeps the scheme and host of any proxy. */
final class Redirects {
  private Redirects() {}

  /** Anything but a path of this site leads to the overview. */
  static Response to(@Nullable String path) {
    return Response.status(Response.Status.SEE_OTHER).header("Location", own(path)).build();
  }

  static String own(@Nullable String path) {
    return path != null && Urls.isOwnPath(path) ? path : "/";
  }
}
