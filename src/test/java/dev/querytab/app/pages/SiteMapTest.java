package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import dev.querytab.model.filter.Dimension;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Names whatever is forgotten when a page is added. */
class SiteMapTest {
  private static List<Method> methods() throws IOException {
    return ClassPath.from(SiteMap.class.getClassLoader())
        .getTopLevelClasses(SiteMap.class.getPackageName())
        .stream()
        .map(ClassPath.ClassInfo::load)
        .filter(type -> type.isAnnotationPresent(Path.class))
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .toList();
  }

  @Test
  void everyDeclaredPageIsListed() throws IOException {
    assertThat(SiteMap.pages().map(SiteMap.Entry::method))
        .containsExactlyInAnyOrderElementsOf(
            methods().stream()
                .filter(method -> method.isAnnotationPresent(PageInfo.class))
                .toList());
  }

  @Test
  void aPageThatTakesPostsDeclaresForms() throws IOException {
    assertThat(methods())
        .filteredOn(method -> method.isAnnotationPresent(POST.class))
        .isNotEmpty()
        .allMatch(method -> SiteMap.pageOf(method).info().forms());
  }

  @Test
  void noTwoPagesShareAPathOrAPlaceInTheNavigation() {
    assertThat(SiteMap.pages().map(SiteMap.Entry::path)).doesNotHaveDuplicates();
    assertThat(
            SiteMap.pages()
                .map(SiteMap.Entry::info)
                .filter(info -> info.position() > 0)
                .map(info -> info.place() + " " + info.position()))
        .doesNotHaveDuplicates();
  }

  @Test
  void anOptionThatIsReadMustBeDeclared() {
    PageUrl url = PageUrl.parse("/", Map.of(), ZoneOffset.UTC);
    assertThatThrownBy(() -> url.option("colour"))
        .hasMessage("Declare the option colour in @PageInfo");
  }

  @ParameterizedTest
  @EnumSource(value = Dimension.Kind.class, names = "LABEL", mode = EnumSource.Mode.EXCLUDE)
  void noPageOptionHidesAFilter(Dimension.Kind kind) {
    Map<String, List<String>> address = Map.of(kind.dimension().toString(), List.of("(none)"));
    if (kind == Dimension.Kind.DAY) {
      address = Map.of("day", List.of("2026-07-10"));
    }
    assertThat(PageUrl.parse("/", address, ZoneOffset.UTC).filterRequest().conditions())
        .as("A page declares an option named %s. Rename it, or the dimension", kind.dimension())
        .hasSize(1);
  }
}
