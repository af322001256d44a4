package dev.querytab.app.auth;

import dev.querytab.config.Role;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;

/** Who sent a request. The name is empty if it is not known, as with a shared password. */
public record Identity(String name, Role role) {
  /** Whoever reaches a server that has no sign-in. */
  static final Identity OWNER = new Identity("", Role.ADMIN);

  private static final String KEY = Identity.class.getName();

  /** Empty on an open route. */
  public static Optional<Identity> of(RoutingContext request) {
    return Optional.ofNullable(request.get(KEY));
  }

  public void attachTo(RoutingContext request) {
    request.put(KEY, this);
  }

  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  public String describe() {
    String as = isAdmin() ? "admin" : "viewer";
    return name.isEmpty() ? "Signed in as " + as : name + " (" + as + ")";
  }
}
