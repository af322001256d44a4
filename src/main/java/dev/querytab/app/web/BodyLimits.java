package dev.querytab.app.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks the size and type of a request's body by its headers, before any of it is read. Quarkus
 * holds a body of undeclared length to the same limits, in application.properties, but gives no
 * explanation.
 */
final class BodyLimits {
  private static final long MAX_SHORT_FORM_BYTES = 32_768;
  private static final long MAX_FORM_BYTES = 10L << 20;
  private static final long MAX_UPLOAD_BYTES = 1L << 30;

  private BodyLimits() {}

  /**
   * The only body allowed before sign-in: Quarkus reads a form on any route, and writes a multipart
   * one to disk.
   */
  static boolean isShortForm(HttpServerRequest request) {
    Long length = length(request);
    if (type(request).contains("multipart")) {
      return false;
    }
    return length == null
        ? !type(request).contains("form") && !request.headers().contains("Transfer-Encoding")
        : length <= MAX_SHORT_FORM_BYTES;
  }

  static Optional<String> refusal(HttpServerRequest request) {
    long length = requireNonNullElse(length(request), 0L);
    if (!type(request).contains("multipart") && length > MAX_FORM_BYTES) {
      return Optional.of(
          "A form holds at most 10 MiB, which is more than any query that BigQuery takes.");
    }
    return length > MAX_UPLOAD_BYTES
        ? Optional.of(
            "An upload holds at most 1 GiB. Gzip the file, or use the command: querytab import FILE")
        : Optional.empty();
  }

  private static @Nullable Long length(HttpServerRequest request) {
    return Longs.tryParse(Strings.nullToEmpty(request.getHeader("Content-Length")));
  }

  private static String type(HttpServerRequest request) {
    return Ascii.toLowerCase(Strings.nullToEmpty(request.getHeader("Content-Type")));
  }
}
