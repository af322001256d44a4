package dev.querytab.app.auth;

import com.google.common.base.Throwables;
import dev.querytab.config.AuthSettings;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;
import org.jose4j.http.Get;
import org.jose4j.jwa.AlgorithmConstraints.ConstraintType;
import org.jose4j.jwk.HttpsJwks;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.NumericDate;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumer;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.resolvers.HttpsJwksVerificationKeyResolver;
import org.jspecify.annotations.Nullable;

/** Checks the header that Google's Identity-Aware Proxy signs. Its unsigned ones are never read. */
public final class IapVerifier {
  public static final String HEADER = "x-goog-iap-jwt-assertion";

  /** Someone whom the proxy let through. */
  record Account(String address, @Nullable String domain) {}

  private static final Logger LOG = Logger.getLogger(IapVerifier.class);
  private static final String ISSUER = "https://cloud.google.com/iap";
  private static final int CLOCK_SKEW_SECONDS = 30;
  private static final int TIMEOUT_MS = 5_000;
  private static final Duration MIN_FETCH_INTERVAL = Duration.ofMinutes(1);

  private final String audience;
  private final HttpsJwks keys;
  private final Clock clock;
  private final AtomicBoolean warnedOfAudience = new AtomicBoolean();
  private final AtomicBoolean warnedOfKeys = new AtomicBoolean();

  IapVerifier(AuthSettings.Iap settings, Clock clock) {
    this.audience = settings.audience();
    this.clock = clock;
    Get client = new Get();
    client.setConnectTimeout(TIMEOUT_MS);
    client.setReadTimeout(TIMEOUT_MS);
    client.setRetries(0);
    keys = new HttpsJwks(settings.keysUrl());
    keys.setSimpleHttpGet(client);
    // An unknown key id causes a fetch, and anyone can send one.
    keys.setRefreshReprieveThreshold(MIN_FETCH_INTERVAL.toMillis());
    keys.setRetainCacheOnErrorDuration(MIN_FETCH_INTERVAL.toSeconds());
  }

  private JwtConsumer consumer() {
    return new JwtConsumerBuilder()
        .setJwsAlgorithmConstraints(
            ConstraintType.PERMIT, AlgorithmIdentifiers.ECDSA_USING_P256_CURVE_AND_SHA256)
        .setVerificationKeyResolver(new HttpsJwksVerificationKeyResolver(keys))
        .setExpectedIssuer(ISSUER)
        .setExpectedAudience(audience)
        .setEvaluationTime(NumericDate.fromMilliseconds(clock.millis()))
        .setRequireExpirationTime()
        .setRequireIssuedAt()
        .setIssuedAtRestrictions(CLOCK_SKEW_SECONDS, Integer.MAX_VALUE)
        .setAllowedClockSkewInSeconds(CLOCK_SKEW_SECONDS)
        .build();
  }

  /** Blocks while it fetches Google's keys. */
  Optional<Account> verify(String assertion) {
    try {
      JwtClaims claims = consumer().processToClaims(assertion);
      return Optional.ofNullable(claims.getClaimValueAsString("email"))
          .map(address -> new Account(address, claims.getClaimValueAsString("hd")));
    } catch (InvalidJwtException e) {
      warnOnce(e);
      return Optional.empty();
    }
  }

  /**
   * Logs the two failures that the operator can mend. The exception is not logged, since it quotes
   * the token.
   */
  private void warnOnce(InvalidJwtException e) {
    if (e.hasErrorCode(ErrorCodes.AUDIENCE_INVALID) && !warnedOfAudience.getAndSet(true)) {
      LOG.warn(
          "Refused a header that IAP signed for "
              + e.getJwtContext().getJwtClaims().getClaimValueAsString("aud")
              + ", which is not auth.iap.audience");
    }
    if (Throwables.getRootCause(e) instanceof IOException cause && !warnedOfKeys.getAndSet(true)) {
      LOG.warn("Cannot fetch the keys of IAP, so nobody is let in: " + cause);
    }
  }
}
