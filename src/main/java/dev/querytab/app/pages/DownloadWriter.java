package dev.querytab.app.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.time.Duration;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** Sends a {@link Download} in its turn. */
@Provider
public final class DownloadWriter implements ServerMessageBodyWriter<Download> {
  private static final Logger LOG = Logger.getLogger(DownloadWriter.class);
  private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

  private final Reads reads;
  private final CurrentVertxRequest http;

  DownloadWriter(Reads reads, CurrentVertxRequest http) {
    this.reads = reads;
    this.http = http;
  }

  @Override
  public void writeResponse(Download download, Type type, ServerRequestContext context) {
    HttpServerResponse response = http.getCurrent().response();
    try {
      reads.download(download.reader().andThen(content -> send(content, response)));
    } catch (RuntimeException e) {
      if (!response.headWritten()) {
        throw e;
      }
      if (Throwables.getCausalChain(e).stream()
          .noneMatch(ResponseStream.ReaderGoneException.class::isInstance)) {
        LOG.error("A download failed part-way", e);
      }
    } finally {
      // A broken connection, so that the reader cannot take some of the rows for all of them.
      if (response.headWritten() && !response.ended()) {
        response.reset();
      }
    }
  }

  private static HttpServerResponse send(Download.Content content, HttpServerResponse response) {
    Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                new ResponseStream(response, content.headers(), LONGEST_STALL), UTF_8));
    content.text().accept(out);
    try {
      // Not after a failure, since closing says that the body is whole.
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return response;
  }

  @Override
  public boolean isWriteable(
      Class<?> type, Type generic, ResteasyReactiveResourceInfo target, MediaType media) {
    return type == Download.class;
  }

  @Override
  public boolean isWriteable(Class<?> type, Type generic, Annotation[] notes, MediaType media) {
    return type == Download.class;
  }

  @Override
  public void writeTo(
      Download download,
      Class<?> type,
      Type generic,
      Annotation[] notes,
      MediaType media,
      MultivaluedMap<String, Object> headers,
      OutputStream out) {
    throw new UnsupportedOperationException("Quarkus calls this only under a writer interceptor");
  }
}
