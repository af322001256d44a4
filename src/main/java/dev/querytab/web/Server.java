package dev.querytab.web;

import dev.querytab.usage.Books;
import java.util.function.Consumer;

public final class Server {
  public static int run(Books books, Address address, Consumer<String> log) {
    return 0;
  }
}
