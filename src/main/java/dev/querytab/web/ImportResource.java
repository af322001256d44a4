package dev.querytab.web;

import com.google.common.base.Strings;
import dev.querytab.demo.Demo;
import dev.querytab.importer.GivenFile;
import dev.querytab.importer.ImportOptions;
import dev.querytab.importer.Importer;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.ledger.ProjectId;
import dev.querytab.pages.ImportPage;
import dev.querytab.pages.Panel;
import dev.querytab.store.Intake;
import dev.querytab.usage.Books;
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
  private final Renderer renderer;

  ImportResource(Server server, Renderer renderer) {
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
    Books books = server.books();
    Demo.refuseIfDemo(books.store(), books.settings().data());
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
    new Importer(books.store(), new Intake(books.settings()))
        .importAll(
            files.stream()
                .map(file -> new GivenFile(file.uploadedFile(), file.fileName()))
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
    return renderer.withForms(uri, status, visit -> ImportPage.form(visit, headline, results));
  }
}
