package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.querytab.model.format.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.keys.HmacKey;
import org.jose4j.lang.JoseException;

/** An OpenID Connect provider on loopback, whose keys also stand in for those of IAP. */
final class IdentityProvider implements AutoCloseable {
  private final HttpServer server;
  private final String algorithm;
  private final PublicJsonWebKey key;
  private final PublicJsonWebKey strangersKey;

  /** What the next code is exchanged for. */
  volatile String idToken = "";

  /** The client's id and secret, and its form, at the last exchange. */
  volatile String exchange = "";

  IdentityProvider(String algorithm) throws IOException, JoseException {
    this.algorithm = algorithm;
    key = newKey();
    strangersKey = newKey();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/.well-known/openid-configuration",
        request ->
            answer(
                request,
                Json.object()
                    .put("issuer", url())
                    .put("authorization_endpoint", url() + "/authorize")
                    .put("token_endpoint", url() + "/token")
                    .put("jwks_uri", url() + "/keys")));
    server.createContext("/keys", request -> answer(request, new JsonWebKeySet(key).toJson()));
    server.createContext(
        "/token",
        request -> {
          String basic = request.getRequestHeaders().getFirst("Authorization");
          exchange =
              new String(Base64.getDecoder().decode(basic.substring("Basic ".length())), UTF_8)
                  + " "
                  + new String(request.getRequestBody().readAllBytes(), UTF_8);
          answer(request, Json.object().put("id_token", idToken).put("access_token", "opaque"));
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  static ObjectNode claims(String issuer, String audience, String email) {
    long now = Instant.now().getEpochSecond();
    return Json.object()
        .put("iss", issuer)
        .put("aud", audience)
        .put("sub", "1")
        .put("email", email)
        .put("iat", now)
        .put("exp", now + 600);
  }

  String sign(ObjectNode claims) throws JoseException {
    return sign(claims, algorithm, key.getPrivateKey());
  }

  /** Tokens that each differ from a good one in one way. */
  Map<String, Forgery> forgeries() {
    long now = Instant.now().getEpochSecond();
    return Map.of(
        "expired", claims -> sign(claims.put("iat", now - 900).put("exp", now - 300)),
        "never expiring", claims -> sign(claims.without("exp")),
        "wrong audience", claims -> sign(claims.put("aud", "another")),
        "no audience", claims -> sign(claims.without("aud")),
        "wrong issuer", claims -> sign(claims.put("iss", "https://other.example")),
        "wrongly signed", claims -> sign(claims, algorithm, strangersKey.getPrivateKey()),
        "signed with the public key",
            claims -> sign(claims, "HS256", new HmacKey(key.getPublicKey().getEncoded())),
        "unsigned",
            claims -> encode("{\"alg\":\"none\",\"kid\":\"k\"}") + "." + encode(claims) + ".");
  }

  interface Forgery {
    String of(ObjectNode claims) throws JoseException;
  }

  private static String sign(ObjectNode claims, String algorithm, java.security.Key signer)
      throws JoseException {
    JsonWebSignature signature = new JsonWebSignature();
    signature.setAlgorithmHeaderValue(algorithm);
    signature.setKeyIdHeaderValue("k");
    signature.setKey(signer);
    signature.setPayload(claims.toString());
    return signature.getCompactSerialization();
  }

  private PublicJsonWebKey newKey() throws JoseException {
    PublicJsonWebKey made =
        algorithm.equals("ES256")
            ? EcJwkGenerator.generateJwk(EllipticCurves.P256)
            : RsaJwkGenerator.generateJwk(2048);
    made.setKeyId("k");
    return made;
  }

  private static String encode(Object json) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.toString().getBytes(UTF_8));
  }

  private static void answer(HttpExchange request, Object json) throws IOException {
    byte[] body = json.toString().getBytes(UTF_8);
    request.getResponseHeaders().set("Content-Type", "application/json");
    request.sendResponseHeaders(200, body.length);
    request.getResponseBody().write(body);
    request.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
