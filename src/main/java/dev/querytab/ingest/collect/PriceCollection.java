package dev.querytab.ingest.collect;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.StatusCode;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.billing.v1.CloudCatalogClient;
import com.google.cloud.billing.v1.CloudCatalogSettings;
import com.google.cloud.billing.v1.ListSkusRequest;
import com.google.cloud.billing.v1.Service;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.CatalogPrice;
import dev.querytab.store.Store;
import dev.querytab.store.billing.CatalogPrices;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refreshes list prices from the Cloud Billing Catalog API, which is free.
 *
 * @param project where the suggested fix turns the API on
 */
record PriceCollection(
    Store store, @Nullable URI endpoint, Credentials credentials, String project) {
  static final String SOURCE = "Cloud Billing Catalog";
  static final Duration INTERVAL = Duration.ofDays(7);

  private static final Set<String> SERVICES =
      Set.of("BigQuery", "BigQuery Reservation API", "BigQuery Storage API");

  /** Returns the failure, or else a remark that counts what was matched and what was not. */
  CollectionProblem run() {
    SkuMatches matches = new SkuMatches();
    try (CloudCatalogClient catalog = CloudCatalogClient.create(settings())) {
      for (Service service : catalog.listServices().iterateAll()) {
        if (SERVICES.contains(service.getDisplayName())) {
          var request =
              ListSkusRequest.newBuilder().setParent(service.getName()).setCurrencyCode("USD");
          catalog.listSkus(request.build()).iterateAll().forEach(matches::add);
        }
      }
    } catch (IOException | RuntimeException e) {
      return explain(e);
    }
    List<CatalogPrice> prices = matches.prices();
    CatalogPrices.add(store, prices);
    List<String> leftOut = matches.leftOut();
    return new CollectionProblem(
        prices.isEmpty() ? CollectionProblem.Kind.OTHER : CollectionProblem.Kind.REMARK,
        "%s matched. Left out: %s in doubt%s, and %s with other names."
            .formatted(
                Formats.count(prices.size(), "price"),
                Formats.count(leftOut.size(), "SKU"),
                leftOut.isEmpty() ? "" : " (" + Formats.some(leftOut) + ")",
                Formats.count(matches.others())),
        "",
        null);
  }

  /** Asks for one page and stores nothing. Null if that worked. */
  @Nullable CollectionProblem probe() {
    try (CloudCatalogClient catalog = CloudCatalogClient.create(settings())) {
      catalog.listServices();
      return null;
    } catch (IOException | RuntimeException e) {
      return explain(e);
    }
  }

  private CloudCatalogSettings settings() throws IOException {
    CloudCatalogSettings.Builder settings = CloudCatalogSettings.newHttpJsonBuilder();
    if (endpoint != null) {
      settings.setEndpoint(CharMatcher.is('/').trimTrailingFrom(endpoint.toString()));
    }
    boolean plainHttp = endpoint != null && endpoint.getScheme().equals("http");
    return settings
        .setCredentialsProvider(
            !plainHttp && credentials instanceof GoogleCredentials google
                ? FixedCredentialsProvider.create(
                    google.createScoped(CloudCatalogSettings.getDefaultServiceScopes()))
                : NoCredentialsProvider.create())
        .build();
  }

  private CollectionProblem explain(Exception thrown) {
    GoogleError failure = GoogleError.of(thrown);
    StatusCode.Code code =
        thrown instanceof ApiException refused
            ? refused.getStatusCode().getCode()
            : StatusCode.Code.UNKNOWN;
    String detail = Ascii.truncate(failure.message().replaceAll("\\s+", " "), 600, "...");
    if (code == StatusCode.Code.UNAUTHENTICATED || failure.badCredentials()) {
      return ErrorDiagnosis.noCredentials(detail);
    }
    if (code == StatusCode.Code.PERMISSION_DENIED) {
      return new CollectionProblem(
          CollectionProblem.Kind.API_DISABLED,
          "Google refused the request. The Cloud Billing API must be on in the credentials' project: a service account's own, or a user's quota project.",
          detail,
          "gcloud services enable cloudbilling.googleapis.com --project="
              + project
              + "\n# and, if you signed in as a user:\ngcloud auth application-default set-quota-project "
              + project);
    }
    return new CollectionProblem(
        CollectionProblem.Kind.UNAVAILABLE,
        "The catalog could not be read. Check that this machine can reach "
            + (endpoint == null ? "cloudbilling.googleapis.com" : endpoint)
            + ".",
        detail,
        null);
  }
}
