package dev.querytab.web;

import dev.querytab.pages.BreakdownPage;
import dev.querytab.pages.CachePage;
import dev.querytab.pages.CapacityPage;
import dev.querytab.pages.ImportPage;
import dev.querytab.pages.JobListPage;
import dev.querytab.pages.JobPage;
import dev.querytab.pages.OverviewPage;
import dev.querytab.pages.Page;
import dev.querytab.pages.QueryPage;
import dev.querytab.pages.SearchPage;
import dev.querytab.pages.StatusPage;
import dev.querytab.pages.StoragePage;
import dev.querytab.pages.TablePage;
import dev.querytab.pages.UserPage;
import dev.querytab.pages.Visit;
import dev.querytab.pages.WhatIfPage;
import dev.querytab.pages.WhyPage;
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
  private final Renderer renderer;

  PageResource(Server server, Renderer renderer) {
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
    return renderer.page(uri, visit -> UserPage.of(visit, user));
  }

  @GET
  @Path("queries/{fingerprint}")
  public Response query(UriInfo uri, @PathParam("fingerprint") String fingerprint) {
    return renderer.page(uri, visit -> QueryPage.of(visit, fingerprint));
  }

  @GET
  @Path("tables/{table:.+}")
  public Response table(UriInfo uri, @PathParam("table") String table) {
    return renderer.page(uri, visit -> TablePage.of(visit, table));
  }

  @GET
  @Path("jobs")
  public Response jobs(UriInfo uri) {
    return aboutJobs(uri, JobListPage::of);
  }

  @GET
  @Path("jobs/{id:.+}")
  public Response job(UriInfo uri, @PathParam("id") String id) {
    return renderer.page(uri, visit -> JobPage.of(visit, id));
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
    return renderer.page(uri, visit -> StatusPage.of(visit, server.collector()));
  }

  /** Empty when no backfill is under way. */
  @GET
  @Path("status/progress")
  @Produces("text/plain; charset=UTF-8")
  public String progress() {
    return String.join(" ", server.collector().progress());
  }

  private Response aboutJobs(UriInfo uri, Function<Visit, Page> builder) {
    return renderer.page(
        uri,
        visit ->
            visit.reading().inventory().hasJobs()
                ? builder.apply(visit)
                : ImportPage.welcome(server.collector()));
  }
}
