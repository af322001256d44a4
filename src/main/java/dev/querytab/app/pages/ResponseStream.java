package dev.querytab.app.pages;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A response's body, sent at the pace of its reader. Nothing goes out before the first full chunk
 * or flush, so a failure until then can still be answered with an error. Unlike Quarkus's own
 * stream, it gives up on a reader who has stalled.
 */
public final class ResponseStream extends OutputStream {
  /** The reader has left, or stalled. That is no fault of the server's. */
  static final class ReaderGoneException extends IOException {
    private ReaderGoneException(Exception cause) {
      super(cause);
    }
  }

  private static final int CHUNK_BYTES = 64 << 10;

  private final HttpServerResponse response;
  private final Map<String, String> headers;
  private final Duration longestStall;
  private Buffer chunk = Buffer.buffer();

  public ResponseStream(
      HttpServerResponse response, Map<String, String> headers, Duration longestStall) {
    this.response = response;
    this.headers = headers;
    this.longestStall = longestStall;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (chunk.appendBytes(bytes, offset, length).length() >= CHUNK_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() throws IOException {
    if (!response.headWritten()) {
      response.setChunked(true).headers().addAll(headers);
    }
    Buffer full = chunk;
    chunk = Buffer.buffer();
    try {
      response
          .write(full)
          .toCompletionStage()
          .toCompletableFuture()
          .get(longestStall.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReaderGoneException(e);
    } catch (ExecutionException | TimeoutException e) {
      throw new ReaderGoneException(e);
    }
  }

  /** Tells the reader that the body is whole. */
  @Override
  public void close() throws IOException {
    flush();
    response.end();
  }
}
