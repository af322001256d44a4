package dev.querytab.web;

import dev.querytab.answers.Csv;
import dev.querytab.answers.Table;
import dev.querytab.pages.Frame;
import dev.querytab.pages.NoSuchPage;
import dev.querytab.pages.Page;
import dev.querytab.pages.Place;
import dev.querytab.pages.Visit;
import io.quarkus.cache.Cache;
import io.quarkus.cache.CacheName;
import io.quarkus.csrf.reactive.runtime.CsrfTokenParameterProvider;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.function.Function;

/** Turns a request for a page into HTML, or into the CSV of one of its tables. */
@Singleton
final class Renderer {
  static final String HTML = "text/html; charset=UTF-8";

  @CheckedTemplate(basePath = "")
  static final class Templates {
    private Templates() {}

    static native TemplateInstance page(Page page, Frame frame, String csrfToken);
  }

  /** A page stays the same until the store, or a backfill's progress, changes. */
  private record Key(long version, List<String> progress, String url) {}

  private final Server server;
  private final Cache results;
  private final CsrfTokenParameterProvider csrf;

  Renderer(Server server, @CacheName("results") Cache results, CsrfTokenParameterProvider csrf) {
    this.csrf = csrf;
    this.server = server;
    this.results = results;
  }

  Place place(UriInfo uri) {
    return Place.parse(
        uri.getRequestUri().getRawPath(),
        uri.getQueryParameters(),
        server.books().settings().zone());
  }

  Response page(UriInfo uri, Function<Visit, Page> builder) {
    Place place = place(uri);
    if (place.option("csv").isPresent()) {
      return csv(place, builder);
    }
    Key key = new Key(server.books().store().version(), server.collector().progress(), place.url());
    return Response.ok(
            results
                .<Key, String>get(key, unused -> html(place, builder, ""))
                .await()
                .indefinitely(),
            HTML)
        .build();
  }

  /** For a page that holds a CSRF token, and so is not cached. */
  Response withForms(UriInfo uri, int status, Function<Visit, Page> builder) {
    Place place = place(uri);
    return place.option("csv").isPresent()
        ? csv(place, builder)
        : Response.status(status).type(HTML).entity(html(place, builder, csrf.getToken())).build();
  }

  private String html(Place place, Function<Visit, Page> builder, String csrfToken) {
    return server
        .books()
        .read(
            reading -> {
              Visit visit = Visit.of(place, reading);
              return Templates.page(
                      builder.apply(visit), Frame.of(visit, server.collector()), csrfToken)
                  .render();
            });
  }

  /** An unknown path is answered on the event loop, where the books may not be read. */
  static String errorHtml(Page page) {
    return Templates.page(page, Frame.bare(), "").render();
  }

  private Response csv(Place place, Function<Visit, Page> builder) {
    String name = place.option("csv").orElseThrow();
    // Finding the table shows that the name is one of ours, and so safe in a header.
    Table table =
        server
            .books()
            .read(reading -> builder.apply(Visit.of(place, reading)))
            .table(name)
            .orElseThrow(() -> new NoSuchPage("This page has no table called " + name + "."));
    return Response.ok(Csv.write(table), "text/csv; charset=UTF-8")
        .header("Content-Disposition", "attachment; filename=\"querytab-" + name + ".csv\"")
        .build();
  }
}
