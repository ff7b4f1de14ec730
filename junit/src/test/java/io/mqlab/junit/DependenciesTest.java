package io.mqlab.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Reads what Maven has resolved for this module, the dependencies' own dependencies included. */
class DependenciesTest {
  @Test
  void onlyJSpecifyEntersTheUsersClassPath() throws IOException {
    assertThat(inScope("compile|runtime|system")).containsExactly("org.jspecify:jspecify");
  }

  @Test
  void onlyJUnitsApiMustBeThereAlready() throws IOException {
    assertThat(inScope("provided"))
        .containsExactlyInAnyOrder(
            "org.junit.jupiter:junit-jupiter-api",
            "org.junit.platform:junit-platform-commons",
            "org.opentest4j:opentest4j",
            "org.apiguardian:apiguardian-api");
  }

  private static List<String> inScope(String scopes) throws IOException {
    return Pattern.compile("([\\w.-]+:[\\w.-]+):\\S+:(" + scopes + ")\\b")
        .matcher(Files.readString(Path.of("target/dependencies.txt")))
        .results()
        .map(found -> found.group(1))
        .toList();
  }
}
