package dev.querytab.web;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.querytab.answers.Answer;
import dev.querytab.answers.CacheAnswer;
import dev.querytab.answers.CapacityAnswer;
import dev.querytab.answers.ExplainAnswer;
import dev.querytab.answers.FindingsAnswer;
import dev.querytab.answers.Json;
import dev.querytab.answers.SpendAnswer;
import dev.querytab.answers.StorageAnswer;
import dev.querytab.explain.Comparison;
import dev.querytab.ledger.Bundled;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.pages.Place;
import dev.querytab.pages.WhatIfPage;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The reading commands as JSON. Filters are written as in the pages' URLs. */
@Path(ApiResource.ROOT)
@Produces(ApiResource.JSON)
public final class ApiResource {
  static final String ROOT = "/api/v1";
  static final String JSON = "application/json; charset=UTF-8";

  private interface Question {
    Answer ask(Reading reading, Filter filter, Place place);
  }

  private final Server server;
  private final Renderer renderer;

  ApiResource(Server server, Renderer renderer) {
    this.server = server;
    this.renderer = renderer;
  }

  @GET
  @Path("spend")
  public String spend(UriInfo uri) {
    return answer(
        uri,
        (reading, filter, place) ->
            SpendAnswer.of(
                reading, filter, place.dimension("by", Dimension.Kind.USER.dimension())));
  }

  @GET
  @Path("explain")
  public String explain(UriInfo uri) {
    return answer(
        uri,
        (reading, filter, place) ->
            ExplainAnswer.of(
                reading,
                filter,
                place.option("against", Comparison.Against.PREVIOUS),
                Spend.ALL_ROWS));
  }

  @GET
  @Path("cache")
  public String cache(UriInfo uri) {
    return answer(
        uri, (reading, filter, place) -> CacheAnswer.of(reading, filter, CacheAnswer.By.REASON));
  }

  @GET
  @Path("storage")
  public String storage(UriInfo uri) {
    return answer(
        uri,
        (reading, filter, place) ->
            StorageAnswer.of(reading, filter, place.option("by", StorageAnswer.By.DATASET)));
  }

  @GET
  @Path("capacity")
  public String capacity(UriInfo uri) {
    return answer(
        uri,
        (reading, filter, place) -> CapacityAnswer.of(reading, filter, WhatIfPage.setup(place)));
  }

  @GET
  @Path("findings")
  public String findings(UriInfo uri) {
    return answer(uri, (reading, filter, place) -> FindingsAnswer.of(reading, filter));
  }

  @GET
  @Path("findings/ledger")
  public String ledger(UriInfo uri) {
    return answer(uri, (reading, filter, place) -> FindingsAnswer.ledger(reading));
  }

  @GET
  @Path("openapi.json")
  public String description() throws IOException {
    return Json.write(new YAMLMapper().readTree(Bundled.text("openapi.yaml")));
  }

  /** Also takes the commands' own form of a filter, where=DIMENSION=VALUE. */
  private String answer(UriInfo uri, Question question) {
    Place place = renderer.place(uri);
    List<Condition> where =
        uri.getQueryParameters().getOrDefault("where", List.of()).stream()
            .map(Condition::parse)
            .toList();
    return server
        .books()
        .read(
            reading -> {
              Filter filter = reading.resolve(place.request());
              return Json.write(
                  question
                      .ask(
                          reading,
                          new Filter(
                              filter.period(),
                              Stream.concat(filter.conditions().stream(), where.stream()).toList()),
                          place)
                      .json());
            });
  }
}
