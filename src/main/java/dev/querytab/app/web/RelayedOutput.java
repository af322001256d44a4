package dev.querytab.app.web;

import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * A relayed command's output, errors and exit code in one stream of bytes. Each piece of text
 * follows a byte that says where it goes. The exit code is last, so it shows that nothing is lost.
 */
final class RelayedOutput {
  private static final int OUT = 1;
  private static final int ERR = 2;
  private static final int END = 3;

  /** At three bytes a character, this is within what writeUTF takes. */
  private static final int PIECE_CHARS = 16_384;

  private final DataOutputStream reply;
  private final PrintWriter out = writer(OUT);
  private final PrintWriter err = writer(ERR);

  RelayedOutput(OutputStream reply) {
    this.reply = new DataOutputStream(reply);
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  void end(int status) throws IOException {
    out.flush();
    err.flush();
    synchronized (this) {
      reply.writeByte(END);
      reply.writeInt(status);
      reply.close();
    }
  }

  /** Returns the exit code, or throws if the reply ends without one. */
  static int print(InputStream reply, PrintWriter out, PrintWriter err) throws IOException {
    DataInputStream in = new DataInputStream(reply);
    for (int kind = in.readByte(); kind != END; kind = in.readByte()) {
      (kind == OUT ? out : err).append(in.readUTF()).flush();
    }
    return in.readInt();
  }

  /** A progress bar is drawn from another thread than the command's. */
  private synchronized void send(int kind, String piece) throws IOException {
    reply.writeByte(kind);
    reply.writeUTF(piece);
    reply.flush();
  }

  private PrintWriter writer(int kind) {
    Writer pieces =
        new Writer() {
          @Override
          public void write(char[] text, int offset, int length) throws IOException {
            for (int done = 0; done < length; done += PIECE_CHARS) {
              send(kind, new String(text, offset + done, Math.min(PIECE_CHARS, length - done)));
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    return new PrintWriter(new BufferedWriter(pieces, PIECE_CHARS), true);
  }
}
