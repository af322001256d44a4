package dev.querytab.app.pages;

import static com.google.common.base.Strings.nullToEmpty;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.WorkloadInfo;
import dev.querytab.analysis.workloads.WorkloadNaming;
import dev.querytab.model.input.InputException;
import dev.querytab.store.names.TypedNames;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestForm;
import org.jspecify.annotations.Nullable;

/**
 * The form for a workload's name and owner. It is apart from the workload's page, since a form
 * needs a fixed path and keeps its page out of the cache.
 */
@Path("/rename")
public final class RenamePage {
  /**
   * The form.
   *
   * @param name as last typed, or empty
   * @param error why it was refused
   */
  @CheckedTemplate(basePath = "pages")
  public record RenameView(
      Header header,
      String action,
      String key,
      String name,
      String owner,
      boolean anyTyped,
      String backHref,
      @Nullable String error)
      implements Page {}

  private final PageRenderer renderer;
  private final CostData costData;

  RenamePage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  static PageUrl url(PageRequest request, String key) {
    return request.to("/rename").where(List.of()).with("id", key);
  }

  @GET
  @PageInfo(title = "Name and owner", place = Place.WORKLOADS, options = "id", forms = true)
  public Response get() {
    return renderer.render(RenamePage::of);
  }

  @POST
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response post(
      @RestForm @Nullable String key,
      @RestForm @Nullable String name,
      @RestForm @Nullable String owner,
      @RestForm @Nullable String action) {
    TypedNames typed;
    try {
      typed = "reset".equals(action) ? TypedNames.NONE : new TypedNames(name, owner);
    } catch (InputException e) {
      return renderer.render(
          400,
          request ->
              view(request, described(request, nullToEmpty(key)), name, owner, e.getMessage()));
    }
    new WorkloadNaming(costData).change(nullToEmpty(key), earlier -> typed);
    return PageRenderer.redirectTo(renderer.url().to(pathOf(nullToEmpty(key))).href());
  }

  private static Page of(PageRequest request) {
    Optional<String> key = request.url().option("id");
    if (key.isEmpty()) {
      return new RenameView(
          Page.Header.of("Choose the workload to rename."),
          "",
          "",
          "",
          "",
          false,
          "/workloads",
          null);
    }
    WorkloadInfo workload = described(request, key.get());
    return view(request, workload, workload.typed().name(), workload.typed().owner(), null);
  }

  private static WorkloadInfo described(PageRequest request, String key) {
    if (!request.session().workloads().knows(key)) {
      throw new PageNotFoundException(request.session().workloads().noSuchWorkload(key));
    }
    return request.session().workloads().describe(key);
  }

  private static RenameView view(
      PageRequest request,
      WorkloadInfo workload,
      @Nullable String name,
      @Nullable String owner,
      @Nullable String error) {
    String key = workload.key().key();
    return new RenameView(
        Page.Header.of("Rename " + workload.name() + ", or set its owner."),
        url(request, key).href(),
        key,
        nullToEmpty(name),
        nullToEmpty(owner),
        !workload.typed().equals(TypedNames.NONE),
        request.to(pathOf(key)).href(),
        error);
  }

  private static String pathOf(String key) {
    return "/workloads/" + PageUrl.pathSegment(key);
  }
}
