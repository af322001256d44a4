package dev.querytab.app.auth;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.InetAddresses;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;

/** Counts wrong passwords for each client, so that one who guesses shuts out only itself. */
public final class FailedSignIns {
  public static final int LIMIT = 10;
  public static final Duration WINDOW = Duration.ofMinutes(15);
  static final int MAX_CLIENTS = 50_000;
  private static final int IPV6_NETWORK_BYTES = 8;

  private record Tally(Instant since, int attempts) {}

  private final Cache<String, Tally> tallies =
      CacheBuilder.newBuilder().maximumSize(MAX_CLIENTS).build();
  private final InstantSource clock;

  public FailedSignIns(InstantSource clock) {
    this.clock = clock;
  }

  /** Counts before the password is looked at, so that guesses sent at once gain nothing. */
  public synchronized boolean take(String client) {
    Instant now = clock.instant();
    Tally tally = tallies.getIfPresent(client);
    if (tally == null || !now.isBefore(tally.since().plus(WINDOW))) {
      tally = new Tally(now, 0);
    }
    if (tally.attempts() >= LIMIT) {
      return false;
    }
    tallies.put(client, new Tally(tally.since(), tally.attempts() + 1));
    return true;
  }

  /** Only the right attempt is given back, or a viewer could guess at the admins' for ever. */
  public synchronized void giveBack(String client) {
    tallies
        .asMap()
        .computeIfPresent(client, (key, tally) -> new Tally(tally.since(), tally.attempts() - 1));
  }

  long clients() {
    return tallies.size();
  }

  /** A client writes what it likes at the start of X-Forwarded-For, and each proxy adds to it. */
  public static String client(String peer, List<String> forwardedFor, int proxies) {
    List<String> hops = Splitter.on(',').trimResults().splitToList(String.join(",", forwardedFor));
    String claimed = proxies > 0 && hops.size() >= proxies ? hops.get(hops.size() - proxies) : "";
    String address = InetAddresses.isInetAddress(claimed) ? claimed : peer;
    byte[] bytes = InetAddresses.forString(address.replaceFirst("%.*", "")).getAddress();
    // One IPv6 customer has a whole network of addresses.
    return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
  }
}
