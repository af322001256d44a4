package dev.querytab.app.web;

import dev.querytab.app.pages.BreakdownPage;
import dev.querytab.app.pages.CachePage;
import dev.querytab.app.pages.CapacityPage;
import dev.querytab.app.pages.ImportPage;
import dev.querytab.app.pages.JobListPage;
import dev.querytab.app.pages.JobPage;
import dev.querytab.app.pages.OverviewPage;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.QueryPage;
import dev.querytab.app.pages.SearchPage;
import dev.querytab.app.pages.StatusPage;
import dev.querytab.app.pages.StoragePage;
import dev.querytab.app.pages.TablePage;
import dev.querytab.app.pages.UserPage;
import dev.querytab.app.pages.WhatIfPage;
import dev.querytab.app.pages.WhyPage;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.function.Function;

/** The addresses of the pages. */
@Path("/")
public final class PageResource {
  private final Server server;
  private final PageRenderer renderer;

  PageResource(Server server, PageRenderer renderer) {
    this.server = server;
    this.renderer = renderer;
  }

  @GET
  public Response overview(UriInfo uri) {
    return aboutJobs(uri, OverviewPage::of);
  }

  @GET
  @Path("why")
  public Response why(UriInfo uri) {
    return aboutJobs(uri, WhyPage::of);
  }

  @GET
  @Path("{section:users|labels|queries|tables}")
  public Response breakdown(UriInfo uri) {
    return aboutJobs(uri, BreakdownPage::of);
  }

  @GET
  @Path("users/{user:.+}")
  public Response user(UriInfo uri, @PathParam("user") String user) {
    return renderer.page(uri, request -> UserPage.of(request, user));
  }

  @GET
  @Path("queries/{fingerprint}")
  public Response query(UriInfo uri, @PathParam("fingerprint") String fingerprint) {
    return renderer.page(uri, request -> QueryPage.of(request, fingerprint));
  }

  @GET
  @Path("tables/{table:.+}")
  public Response table(UriInfo uri, @PathParam("table") String table) {
    return renderer.page(uri, request -> TablePage.of(request, table));
  }

  @GET
  @Path("jobs")
  public Response jobs(UriInfo uri) {
    return aboutJobs(uri, JobListPage::of);
  }

  @GET
  @Path("jobs/{id:.+}")
  public Response job(UriInfo uri, @PathParam("id") String id) {
    return renderer.page(uri, request -> JobPage.of(request, id));
  }

  @GET
  @Path("cache")
  public Response cache(UriInfo uri) {
    return aboutJobs(uri, CachePage::of);
  }

  @GET
  @Path("storage")
  public Response storage(UriInfo uri) {
    return renderer.page(uri, StoragePage::of);
  }

  @GET
  @Path("capacity")
  public Response capacity(UriInfo uri) {
    return aboutJobs(uri, CapacityPage::of);
  }

  @GET
  @Path("what-if")
  public Response whatIf(UriInfo uri) {
    return aboutJobs(uri, WhatIfPage::of);
  }

  @GET
  @Path("search")
  public Response search(UriInfo uri) {
    return renderer.page(uri, SearchPage::of);
  }

  @GET
  @Path("status")
  public Response status(UriInfo uri) {
    return renderer.page(uri, request -> StatusPage.of(request, server.collector()));
  }

  /** Empty when no backfill is under way. */
  @GET
  @Path("status/progress")
  @Produces("text/plain; charset=UTF-8")
  public String progress() {
    return String.join(" ", server.collector().progress());
  }

  private Response aboutJobs(UriInfo uri, Function<PageRequest, Page> builder) {
    return renderer.page(
        uri,
        request ->
            request.session().summary().hasJobs()
                ? builder.apply(request)
                : ImportPage.welcome(server.collector()));
  }
}
