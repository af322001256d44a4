package dev.querytab.app.web;

import com.google.common.base.Throwables;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.ingest.collect.Collector;
import dev.querytab.ingest.collect.ViewStatus;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jboss.logging.Logger;

/** For probes, which are told no figures, and for Prometheus. */
@Path("/")
public final class MonitoringResource {
  private static final Logger LOG = Logger.getLogger(MonitoringResource.class);

  private final CostData costData;
  private final Collector collector;
  private final Readiness readiness;

  MonitoringResource(CostData costData, Collector collector, Readiness readiness) {
    this.costData = costData;
    this.collector = collector;
    this.readiness = readiness;
  }

  /** It asks the store and not the books, which make a reader wait while they load. */
  @GET
  @Path("healthz")
  public Response health() {
    try {
      costData.store().read(handle -> handle.createQuery("SELECT 1").mapTo(int.class).one());
      return say(200, "ok");
    } catch (RuntimeException e) {
      LOG.error("The store cannot be queried: " + Throwables.getRootCause(e));
      return say(503, "the store cannot be queried");
    }
  }

  @GET
  @Path("readyz")
  public Response readiness() {
    return readiness.isReady() ? health() : say(503, "loading");
  }

  @GET
  @Path("metrics")
  public Response metrics() {
    if (!readiness.isReady()) {
      return say(503, "loading");
    }
    List<ViewStatus> statuses = collector.statuses();
    return Response.ok(
            costData.<String>read(session -> Metrics.of(session, statuses, session.now())),
            PrometheusGauges.CONTENT_TYPE)
        .build();
  }

  private static Response say(int status, String text) {
    return Response.status(status).type("text/plain; charset=UTF-8").entity(text + "\n").build();
  }
}
