package dev.querytab.app.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts wrong passwords for each client, so that a guesser locks out only itself. */
public final class FailedSignIns {
  public static final int LIMIT = 10;
  public static final Duration WINDOW = Duration.ofMinutes(15);
  static final int MAX_CLIENTS = 50_000;
  private static final int IPV6_NETWORK_BYTES = 8;

  /** The attempts that each client has used in its window, which begins with the first. */
  private final Cache<String, AtomicInteger> attempts;

  public FailedSignIns(InstantSource clock) {
    // Caffeine favours busy entries when it is full, so ended windows must expire to make room.
    attempts =
        Caffeine.newBuilder()
            .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
            .expireAfterWrite(WINDOW)
            .maximumSize(MAX_CLIENTS)
            .executor(Runnable::run)
            .build();
  }

  /**
   * Uses up an attempt, or returns false if none is left. It is called before the password is
   * compared, so that guesses sent in parallel gain nothing.
   */
  public boolean take(String client) {
    AtomicInteger used = attempts.get(client, unused -> new AtomicInteger());
    return used.getAndUpdate(count -> Math.min(count + 1, LIMIT)) < LIMIT;
  }

  /**
   * Refunds the one attempt that had a right password. If it reset the count, a viewer could guess
   * at the admins' password for ever.
   */
  public void giveBack(String client) {
    AtomicInteger used = attempts.getIfPresent(client);
    if (used != null) {
      used.decrementAndGet();
    }
  }

  long clients() {
    return attempts.estimatedSize();
  }

  /**
   * The key that a request is counted under. A client can forge the start of X-Forwarded-For, so
   * only the entries that our own proxies appended are believed.
   */
  public static String client(String peer, List<String> forwardedFor, int proxies) {
    List<String> hops = Splitter.on(',').trimResults().splitToList(String.join(",", forwardedFor));
    String claimed = proxies > 0 && hops.size() >= proxies ? hops.get(hops.size() - proxies) : "";
    String address = InetAddresses.isInetAddress(claimed) ? claimed : peer;
    byte[] bytes = InetAddresses.forString(address.replaceFirst("%.*", "")).getAddress();
    // One IPv6 customer has a whole network of addresses.
    return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
  }
}
