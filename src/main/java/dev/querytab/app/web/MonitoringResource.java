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

/** The health probes, which reveal no figures, and the metrics for Prometheus. */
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

  /** Queries the store directly, since a read through CostData waits while usage is loaded. */
  @GET
  @Path("healthz")
  public Response health() {
    try {
      costData.store().read(handle -> handle.createQuery("SELECT 1").mapTo(int.class).one());
      return text(200, "ok");
    } catch (RuntimeException e) {
      LOG.error("The store cannot be queried: " + Throwables.getRootCause(e));
      return text(503, "the store cannot be queried");
    }
  }

  @GET
  @Path("readyz")
  public Response readiness() {
    return readiness.isReady() ? health() : text(503, "loading");
  }

  @GET
  @Path("metrics")
  public Response metrics() {
    if (!readiness.isReady()) {
      return text(503, "loading");
    }
    List<ViewStatus> statuses = collector.statuses();
    return Response.ok(
            costData.<String>read(session -> Metrics.of(session, statuses)),
            PrometheusGauges.CONTENT_TYPE)
        .build();
  }

  private static Response text(int status, String body) {
    return Response.status(status).type("text/plain; charset=UTF-8").entity(body + "\n").build();
  }
}
