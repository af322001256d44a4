package dev.querytab.app.web;

import jakarta.ws.rs.core.Response;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redirects by path alone, so that the browser keeps the scheme and host of any proxy. */
final class Redirects {
  /** A second slash or a backslash at the start would name another host. */
  private static final Pattern OWN_PATH = Pattern.compile("/(?![/\\\\])[!-~]*");

  private Redirects() {}

  /** Anything but a path of this site leads to the overview. */
  static Response to(@Nullable String path) {
    return Response.status(Response.Status.SEE_OTHER).header("Location", own(path)).build();
  }

  static String own(@Nullable String path) {
    return path != null && OWN_PATH.matcher(path).matches() ? path : "/";
  }
}
