package dev.querytab.app.web;

import dev.querytab.app.pages.ResponseStream;
import dev.querytab.model.format.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The route that receives commands from {@link CommandRelay#send}. */
@Path(CommandRelay.PATH)
public final class RelayResource {
  /** Long, since a person may be reading the output in a pager. */
  private static final Duration LONGEST_STALL = Duration.ofMinutes(30);

  private final CommandRelay relay;

  RelayResource(CommandRelay relay) {
    this.relay = relay;
  }

  @POST
  @Produces(CommandRelay.BINARY)
  public Response run(
      @HeaderParam(CommandRelay.SECRET_HEADER) @Nullable String secret,
      RoutingContext http,
      byte[] command)
      throws IOException {
    if (!relay.accepts(secret)) {
      return Response.status(Response.Status.FORBIDDEN).build();
    }
    CommandRelay.Command parsed = Json.reader().readValue(command, CommandRelay.Command.class);
    Map<String, String> headers = Map.of("Content-Type", CommandRelay.BINARY);
    try {
      relay.receive(parsed, new ResponseStream(http.response(), headers, LONGEST_STALL));
    } catch (IOException callerLeft) {
      http.response().reset();
    }
    return Response.ok().build();
  }
}
