package io.mqlab.store.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
  @TempDir Path folder;

  @Test
  void propertiesKeepTheirLinesDocumentsAndSections() throws IOException {
    String text = "# a \\\r\na=1 \r\nb : x \\\r\n  y\r\n#---\r\n[consumer]\r\na café\r\n";
    for (Charset charset : List.of(UTF_8, ISO_8859_1)) {
      assertThat(read("a.properties", text, charset))
          .containsExactly("2 0 a=1", "3 0 b=x y", "7 1consumer a=café");
    }
    assertThatThrownBy(() -> read("a.properties", text, UTF_16)).hasMessageContaining("as UTF-8");
  }

  @Test
  void yamlIsFlattenedAsTyped() throws IOException {
    String text =
        """
        base: &base
          acks: 1
        a:
          <<: *base
          v: 3.10
          list:
            - name: no
          "[x.y]": @filled.in@
        ---
        b:
        """;
    assertThat(read("a.yml.example", text, UTF_8))
        .containsExactlyInAnyOrder(
            "2 0 base.acks=1",
            "2 0 a.acks=1",
            "5 0 a.v=3.10",
            "7 0 a.list[0].name=no",
            "8 0 a[x.y]=@filled.in@",
            "10 1 b=");
  }

  @Test
  void jsonMayHaveTabsAndComments() throws IOException {
    assertThat(read("a.json", "{\n\t// c\n\t\"q\": [{\"a\": true},\n{\"a\": 2}]}", UTF_8))
        .containsExactly("3 0 q[0].a=true", "4 0 q[1].a=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.yml        | password: *hunter2
          a.yml        | password: !hunter2!x y
          a.yml        | password: "\\hunter2"
          a.yml        | a: {password:hunter2}
          a.yml        | password: {{hunter2}}
          a.yml        | hunter2
          a.yml        | a: &hunter2 [*hunter2]
          a.json       | {"password": hunter2}
          a.properties | password=\\uhunter2
          a.properties | hunter2
          """)
  void aComplaintGivesTheLineAndQuotesNothing(String name, String text) {
    assertThatThrownBy(() -> read(name, text, UTF_8))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(name + ":1: ")
        .hasMessageNotContaining("hunter2");
  }

  private List<String> read(String name, String text, Charset charset) throws IOException {
    return SettingsFile.read(Files.writeString(folder.resolve(name), text, charset)).stream()
        .map(it -> it.line() + " " + it.document() + it.section() + " " + it + "=" + it.value())
        .toList();
  }
}
