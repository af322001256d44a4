package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The route that receives commands from {@link CommandRelay#send}. */
@Path(CommandRelay.PATH)
public final class RelayResource {
  private final CommandRelay relay;

  RelayResource(CommandRelay relay) {
    this.relay = relay;
  }

  @POST
  @Produces("text/plain; charset=UTF-8")
  public Response run(
      @HeaderParam(CommandRelay.SECRET_HEADER) @Nullable String secret, byte[] command)
      throws IOException {
    return relay
        .receive(secret, new String(command, UTF_8))
        .map(Response::ok)
        .orElseGet(() -> Response.status(Response.Status.FORBIDDEN))
        .build();
  }
}
