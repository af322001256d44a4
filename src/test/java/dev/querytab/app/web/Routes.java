package dev.querytab.app.web;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.ws.rs.HttpMethod;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every route that the server has, found from its code and files, as "METHOD /path". */
final class Routes {
  private Routes() {}

  static List<String> all() throws IOException {
    List<String> routes = new ArrayList<>();
    new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.querytab")
            .stream()
            .filter(type -> type.isAnnotatedWith(jakarta.ws.rs.Path.class))
            .forEach(type -> routes.addAll(of(type.reflect())));
    Path web = Path.of("web");
    try (Stream<Path> files = Files.walk(web.resolve("static"))) {
      files
          .filter(Files::isRegularFile)
          .forEach(file -> routes.add("GET /" + web.relativize(file)));
    }
    Pattern.compile("/webjars/[^\"]+")
        .matcher(Files.readString(web.resolve("templates/layout.html")))
        .results()
        .forEach(webjar -> routes.add("GET " + webjar.group()));
    return routes;
  }

  private static List<String> of(Class<?> resource) {
    List<String> routes = new ArrayList<>();
    for (Method method : resource.getDeclaredMethods()) {
      for (Annotation annotation : method.getAnnotations()) {
        HttpMethod verb = annotation.annotationType().getAnnotation(HttpMethod.class);
        if (verb != null) {
          String path =
              ("/" + path(resource) + "/" + path(method))
                  .replaceAll("/+", "/")
                  .replaceFirst("(?<=.)/$", "")
                  .replaceAll("\\{\\w+:(\\w+)[^}]*}", "$1")
                  .replaceAll("\\{[^}]*}", "x");
          routes.add(verb.value() + " " + path);
        }
      }
    }
    return routes;
  }

  private static String path(AnnotatedElement element) {
    jakarta.ws.rs.Path path = element.getAnnotation(jakarta.ws.rs.Path.class);
    return path == null ? "" : path.value();
  }
}
