package dev.querytab.app.pages;

import com.google.common.base.Strings;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.demo.Demo;
import dev.querytab.config.Settings;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.ingest.importer.InputFile;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.jobs.JobEnricher;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Import by upload, and what became of each file. */
@Path("/import")
public final class ImportPage {
  @CheckedTemplate(basePath = "pages")
  public record ImportView(Header header, List<Advice> results, boolean demo) implements Page {}

  @CheckedTemplate(basePath = "pages")
  public record WelcomeView(Header header, boolean collecting) implements Page {}

  private final PageRenderer renderer;
  private final CostData costData;

  ImportPage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  @GET
  @PageInfo(title = "Import", place = Place.SETTINGS, position = 20, adminOnly = true, forms = true)
  public Response get() {
    return renderer.render(request -> view(request, "Import an export from BigQuery.", List.of()));
  }

  @POST
  @Consumes(MediaType.MULTIPART_FORM_DATA)
  public Response post(
      @RestForm("files") List<FileUpload> files,
      @RestForm @Nullable String project,
      @RestForm @Nullable String location) {
    Settings settings = costData.settings();
    Demo.refuseIfDemo(costData.store(), settings.data());
    if (files.isEmpty()) {
      throw new InputException("No file was sent");
    }
    ImportOptions options =
        new ImportOptions(
            Strings.isNullOrEmpty(project) ? null : ProjectId.parse(project.strip()),
            Strings.isNullOrEmpty(location) ? null : Location.parse(location),
            costData.clock().instant());
    List<Advice> results = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    new Importer(costData.store(), new JobEnricher(settings), costData.clock())
        .importAll(
            files.stream()
                .map(file -> new InputFile(file.uploadedFile(), file.fileName()))
                .toList(),
            options,
            report ->
                results.add(new Advice(report.summary(), String.join("\n", report.notes()), null)),
            (name, why) -> {
              refused.add(name);
              String heading = "Nothing from " + name + " was imported";
              results.add(new Advice(heading, String.valueOf(why.getMessage()), null));
            });
    int imported = results.size() - refused.size();
    String headline = "Imported " + imported + " of " + Formats.count(results.size(), "file") + ".";
    return renderer.render(
        refused.isEmpty() ? 200 : 400, request -> view(request, headline, results));
  }

  private static ImportView view(PageRequest request, String headline, List<Advice> results) {
    return new ImportView(
        Page.Header.of(headline), results, StoreState.of(request.session()).demo());
  }

  /** Shown in place of any page about jobs while there are none. */
  static WelcomeView welcome(Collector collector) {
    boolean collecting = !collector.sources().isEmpty();
    String headline =
        collecting ? "No jobs have been collected yet." : "There are no jobs to show yet.";
    return new WelcomeView(Page.Header.of(headline), collecting);
  }
}
