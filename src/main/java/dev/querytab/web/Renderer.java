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
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Turns a request for a page into HTML, or into the CSV of one of its tables. */
@Singleton
final class Renderer {
  static final String HTML = "text/html; charset=UTF-8";

  @CheckedTemplate(basePath = "")
  static final class Templates {
    private Templates() {}

    static native TemplateInstance page(Page page, Frame frame, String csrfToken, boolean admin);

    static native TemplateInstance account(String who, boolean signsOut);
  }

  /** A page stays the same until the store, or a backfill's progress, changes. */
  private record Key(long version, List<String> progress, String url, boolean admin) {}

  /** Where a page names its reader. It is filled in after the cache, which all readers share. */
  private static final String ACCOUNT_SLOT = "<!--account-->";

  private final Server server;
  private final Cache results;
  private final CsrfTokenParameterProvider csrf;
  private final CurrentVertxRequest current;

  Renderer(
      Server server,
      @CacheName("results") Cache results,
      CsrfTokenParameterProvider csrf,
      CurrentVertxRequest current) {
    this.current = current;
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
    Identity reader = reader();
    Key key =
        new Key(
            server.books().store().version(),
            server.collector().progress(),
            place.url(),
            reader.isAdmin());
    String shared =
        results
            .<Key, String>get(key, unused -> html(place, builder, "", key.admin()))
            .await()
            .indefinitely();
    return Response.ok(addressed(shared, reader), HTML).build();
  }

  /** For a page that holds a CSRF token, and so is not cached. */
  Response withForms(UriInfo uri, int status, Function<Visit, Page> builder) {
    Place place = place(uri);
    return place.option("csv").isPresent()
        ? csv(place, builder)
        : Response.status(status)
            .type(HTML)
            .entity(addressed(html(place, builder, csrf.getToken(), reader().isAdmin()), reader()))
            .build();
  }

  private Identity reader() {
    return Identity.of(current.getCurrent()).orElseThrow();
  }

  private String addressed(String html, Identity reader) {
    SignIn signIn = server.signIn();
    return html.replace(
        ACCOUNT_SLOT,
        signIn.settings().required()
            ? Templates.account(reader.describe(), signIn.hasSessions()).render()
            : "");
  }

  private String html(Place place, Function<Visit, Page> builder, String csrfToken, boolean admin) {
    return server
        .books()
        .read(
            reading -> {
              Visit visit = Visit.of(place, reading);
              return Templates.page(
                      builder.apply(visit), Frame.of(visit, server.collector()), csrfToken, admin)
                  .render();
            });
  }

  /** An unknown path is answered on the event loop, where the books may not be read. */
  String errorHtml(Page page, RoutingContext request) {
    Optional<Identity> reader = Identity.of(request);
    String html =
        Templates.page(page, Frame.bare(), "", reader.filter(Identity::isAdmin).isPresent())
            .render();
    return reader.map(known -> addressed(html, known)).orElse(html);
  }

  private Response csv(Place place, Function<Visit, Page> builder) {
    String name = place.option("csv").orElseThrow();
    return server
        .books()
        .read(
            reading -> {
              Visit visit = Visit.of(place, reading);
              Page page = builder.apply(visit);
              Table table =
                  page.table(name)
                      .orElseThrow(
                          () -> new NoSuchPage("This page has no table called " + name + "."));
              return Response.ok(Csv.write(table), "text/csv; charset=UTF-8")
                  .header(
                      "Content-Disposition",
                      "attachment; filename=\"" + page.fileName(name, visit) + "\"")
                  .build();
            });
  }
}
