package dev.querytab.app.pages;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Urls;
import dev.querytab.store.SavedViewDao.SavedView;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The saved views, and the form that names the page from which the reader came. */
@Path("/views")
public final class SavedViewsPage {
  /**
   * The views, and what the reader is doing.
   *
   * @param form has an address while a view is being named
   * @param deleted the view that was just deleted, which saving again brings back
   */
  @CheckedTemplate(basePath = "pages")
  public record SavedViewsView(
      Header header, List<SavedView> views, Form form, @Nullable SavedView deleted)
      implements Page {}

  private static final String ADDRESS = "address";

  private final PageRenderer renderer;
  private final CostData costData;

  SavedViewsPage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  @GET
  @PageInfo(title = "Saved views", place = Place.EXPLORE, forms = true, options = ADDRESS)
  public Response get() {
    return renderer.render(SavedViewsPage::of);
  }

  @POST
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response post(MultivaluedMap<String, String> sent) {
    Form form = Form.posted(sent);
    SavedView view = new SavedView(form.value("name").strip(), form.value(ADDRESS));
    if (form.value("action").equals("delete")) {
      SavedViews.delete(costData.store(), view.name());
      return renderer.render(request -> view(request, Form.empty(), view));
    }
    if (!form.attempt("name", () -> SavedViews.save(costData.store(), view))) {
      return renderer.render(400, request -> view(request, form, null));
    }
    return form.value("action").equals("restore")
        ? renderer.redirectToPage()
        : PageRenderer.redirectTo(view.address());
  }

  static String savingHref(String address) {
    return "/views?" + ADDRESS + "=" + Urls.escape(address);
  }

  public static SavedViewsView of(PageRequest request) {
    return view(request, Form.of(request.url()), null);
  }

  private static SavedViewsView view(PageRequest request, Form form, @Nullable SavedView deleted) {
    List<SavedView> views = SavedViews.all(request.session());
    String headline =
        !form.value(ADDRESS).isEmpty()
            ? "Save this view"
            : views.isEmpty()
                ? "No view is saved."
                : Formats.count(views.size(), "saved view") + ".";
    return new SavedViewsView(Page.Header.of(headline), views, form, deleted);
  }
}
