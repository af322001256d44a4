package dev.querytab.app.web;

import com.google.common.base.Strings;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.pages.ImportPage;
import dev.querytab.app.pages.Panel;
import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.ingest.importer.InputFile;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.jobs.JobEnricher;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Import by upload. */
@Path("/import")
public final class ImportResource {
  private final Server server;
  private final PageRenderer renderer;

  ImportResource(Server server, PageRenderer renderer) {
    this.server = server;
    this.renderer = renderer;
  }

  @GET
  public Response form(UriInfo uri) {
    return respond(uri, 200, "Import an export from BigQuery.", List.of());
  }

  @POST
  @Consumes(MediaType.MULTIPART_FORM_DATA)
  public Response upload(
      UriInfo uri,
      @RestForm("files") List<FileUpload> files,
      @RestForm @Nullable String project,
      @RestForm @Nullable String location) {
    CostData costData = server.costData();
    Demo.refuseIfDemo(costData.store(), costData.settings().data());
    if (files.isEmpty()) {
      throw new InputException("No file was sent");
    }
    ImportOptions options =
        new ImportOptions(
            Strings.isNullOrEmpty(project) ? null : ProjectId.parse(project.strip()),
            Strings.isNullOrEmpty(location) ? null : Location.parse(location),
            Instant.now());
    List<Panel.Remedy> results = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    new Importer(costData.store(), new JobEnricher(costData.settings()))
        .importAll(
            files.stream()
                .map(file -> new InputFile(file.uploadedFile(), file.fileName()))
                .toList(),
            options,
            report ->
                results.add(
                    new Panel.Remedy(report.summary(), String.join("\n", report.notes()), null)),
            (name, why) -> {
              refused.add(name);
              results.add(
                  new Panel.Remedy(
                      "Nothing from " + name + " was imported",
                      String.valueOf(why.getMessage()),
                      null));
            });
    return respond(
        uri,
        refused.isEmpty() ? 200 : 400,
        "Imported "
            + (results.size() - refused.size())
            + " of "
            + Formats.count(results.size(), "file")
            + ".",
        results);
  }

  private Response respond(UriInfo uri, int status, String headline, List<Panel.Remedy> results) {
    return renderer.withForms(uri, status, request -> ImportPage.form(request, headline, results));
  }
}
