package dev.querytab.app.web;

import dev.querytab.app.auth.Authenticator;
import dev.querytab.app.auth.Identity;
import dev.querytab.app.output.Csv;
import dev.querytab.app.output.DataTable;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageLayout;
import dev.querytab.app.pages.PageNotFoundException;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.PageUrl;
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
final class PageRenderer {
  static final String HTML = "text/html; charset=UTF-8";

  @CheckedTemplate(basePath = "")
  static final class Templates {
    private Templates() {}

    static native TemplateInstance page(
        Page page, PageLayout layout, String csrfToken, boolean admin);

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

  PageRenderer(
      Server server,
      @CacheName("results") Cache results,
      CsrfTokenParameterProvider csrf,
      CurrentVertxRequest current) {
    this.current = current;
    this.csrf = csrf;
    this.server = server;
    this.results = results;
  }

  PageUrl place(UriInfo uri) {
    return PageUrl.parse(
        uri.getRequestUri().getRawPath(),
        uri.getQueryParameters(),
        server.costData().settings().zone());
  }

  Response page(UriInfo uri, Function<PageRequest, Page> builder) {
    PageUrl pageUrl = place(uri);
    if (pageUrl.option("csv").isPresent()) {
      return csv(pageUrl, builder);
    }
    Identity reader = reader();
    Key key =
        new Key(
            server.costData().store().version(),
            server.collector().progress(),
            pageUrl.href(),
            reader.isAdmin());
    String shared =
        results
            .<Key, String>get(key, unused -> html(pageUrl, builder, "", key.admin()))
            .await()
            .indefinitely();
    return Response.ok(addressed(shared, reader), HTML).build();
  }

  /** For a page that holds a CSRF token, and so is not cached. */
  Response withForms(UriInfo uri, int status, Function<PageRequest, Page> builder) {
    PageUrl pageUrl = place(uri);
    return pageUrl.option("csv").isPresent()
        ? csv(pageUrl, builder)
        : Response.status(status)
            .type(HTML)
            .entity(
                addressed(html(pageUrl, builder, csrf.getToken(), reader().isAdmin()), reader()))
            .build();
  }

  private Identity reader() {
    return Identity.of(current.getCurrent()).orElseThrow();
  }

  private String addressed(String html, Identity reader) {
    Authenticator signIn = server.signIn();
    return html.replace(
        ACCOUNT_SLOT,
        signIn.settings().required()
            ? Templates.account(reader.describe(), signIn.hasSessions()).render()
            : "");
  }

  private String html(
      PageUrl pageUrl, Function<PageRequest, Page> builder, String csrfToken, boolean admin) {
    return server
        .costData()
        .read(
            session -> {
              PageRequest request = PageRequest.of(pageUrl, session);
              return Templates.page(
                      builder.apply(request),
                      PageLayout.of(request, server.collector()),
                      csrfToken,
                      admin)
                  .render();
            });
  }

  /** An unknown path is answered on the event loop, where the books may not be read. */
  String errorHtml(Page page, RoutingContext http) {
    Optional<Identity> reader = Identity.of(http);
    String html =
        Templates.page(page, PageLayout.bare(), "", reader.filter(Identity::isAdmin).isPresent())
            .render();
    return reader.map(known -> addressed(html, known)).orElse(html);
  }

  private Response csv(PageUrl pageUrl, Function<PageRequest, Page> builder) {
    String name = pageUrl.option("csv").orElseThrow();
    return server
        .costData()
        .read(
            session -> {
              PageRequest request = PageRequest.of(pageUrl, session);
              Page page = builder.apply(request);
              DataTable table =
                  page.table(name)
                      .orElseThrow(
                          () ->
                              new PageNotFoundException(
                                  "This page has no table called " + name + "."));
              return Response.ok(Csv.write(table), "text/csv; charset=UTF-8")
                  .header(
                      "Content-Disposition",
                      "attachment; filename=\"" + page.fileName(name, request) + "\"")
                  .build();
            });
  }
}
