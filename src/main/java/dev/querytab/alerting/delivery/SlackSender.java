package dev.querytab.alerting.delivery;

import com.google.common.base.Suppliers;
import dev.querytab.config.Secret;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.function.Supplier;

/** Posts to a Slack incoming webhook. Errors never quote its secret URL, or text that might. */
final class SlackSender {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final Supplier<HttpClient> client =
      Suppliers.memoize(
          () ->
              HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .connectTimeout(TIMEOUT)
                  .build());

  DeliveryAttempt send(Secret webhook, String json) throws InterruptedException {
    HttpResponse<String> response;
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(webhook.value()))
              .timeout(TIMEOUT)
              .header("Content-Type", "application/json; charset=UTF-8")
              .POST(HttpRequest.BodyPublishers.ofString(json))
              .build();
      response = client.get().send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      return DeliveryAttempt.failed(
          "Slack could not be reached (" + e.getClass().getSimpleName() + ")");
    } catch (IllegalArgumentException e) {
      return DeliveryAttempt.refused("The webhook's address is not valid");
    }
    int status = response.statusCode();
    if (status == 200) {
      return DeliveryAttempt.ACCEPTED;
    }
    String code = response.body().strip();
    String error = "Slack answered " + status + (code.matches("[a-z_]{1,50}") ? " " + code : "");
    if (status == 429) {
      String seconds = response.headers().firstValue("Retry-After").orElse("");
      return new DeliveryAttempt(
          error, Duration.ofSeconds(seconds.matches("\\d{1,6}") ? Long.parseLong(seconds) : 0));
    }
    return status >= 500 ? DeliveryAttempt.failed(error) : DeliveryAttempt.refused(error);
  }
}
