package dev.querytab.app.web;

import dev.querytab.app.pages.InvoicePage;
import dev.querytab.app.pages.ShowbackPage;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;

/** The invoice and the teams' statements, as pages. */
@Path("/")
public final class BillingResource {

  private final PageRenderer renderer;

  BillingResource(PageRenderer renderer) {

    this.renderer = renderer;
  }

  @GET
  @Path("invoice")
  public Response invoicePage(UriInfo uri) {
    return renderer.page(uri, InvoicePage::of);
  }

  @GET
  @Path("showback")
  public Response showbackPage(UriInfo uri) {
    return renderer.page(uri, ShowbackPage::of);
  }
}
