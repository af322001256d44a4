package dev.querytab.app.pages;

import io.smallrye.config.PropertiesConfigSource;
import java.util.Map;
import java.util.stream.Collectors;

/** Tells Quarkus which paths need a CSRF token: sign-in, and each page that declares forms. */
public final class CsrfPaths extends PropertiesConfigSource {
  private static final long serialVersionUID = 1;

  public CsrfPaths() {
    super(Map.of("quarkus.rest-csrf.create-token-path", paths()), "CsrfPaths");
  }

  private static String paths() {
    return SiteMap.pages()
        .filter(page -> page.info().forms())
        .map(SiteMap.Entry::path)
        .collect(Collectors.joining(",", "/sign-in,", ""));
  }
}
