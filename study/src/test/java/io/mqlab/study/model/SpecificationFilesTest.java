package io.mqlab.study.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.ability.model.Specification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecificationFilesTest {
  @TempDir Path folder;

  @Test
  void takesTheModulesThatAreUsedHoweverTheFilesWereSaved() throws IOException {
    Path file =
        write(
            "my spec (1).tla",
            """
            \uFEFFA note (* before it
            ---- MODULE Main ----
            EXTENDS Naturals,
              Base
            (* (* nested *) INSTANCE Old *) \\* INSTANCE Old
            S == "(*" I == INSTANCE Part
            ====
            """
                .replace("\n", "\r\n"));
    write("my spec (1).cfg", "\uFEFFINIT Init\r\n");
    write("Base.tla", "---- MODULE Base ----\nEXTENDS Deep, Main\n====");
    for (String name : List.of("Deep", "Part", "Old")) {
      write(name + ".tla", "---- MODULE " + name + " ----\n====");
    }

    Specification spec = SpecificationFiles.read(file, Optional.empty());

    assertThat(spec.module()).isEqualTo("Main");
    assertThat(spec.modules()).containsOnlyKeys("Main", "Base", "Deep", "Part");
    assertThat(spec.modules().get("Main")).startsWith("A note").doesNotContain("\r");
    assertThat(spec.config()).isEqualTo("INIT Init\n");
  }

  @Test
  void refusesAFileWithNoModuleOrNoConfiguration() throws IOException {
    Path prose = write("Notes.tla", "Nothing yet.");
    Path alone = write("Alone.tla", "---- MODULE Alone ----\n====");

    assertThatThrownBy(() -> SpecificationFiles.read(prose, Optional.empty()))
        .hasMessageContaining("MODULE");
    assertThatThrownBy(() -> SpecificationFiles.read(alone, Optional.empty()))
        .hasMessageContainingAll("Alone.cfg", "--cfg");
  }

  @ParameterizedTest
  @CsvSource({
    "'SPECIFICATION Spec INVARIANT Safe', true",
    "'PROPERTIES (* one *) Live', true",
    "'INVARIANTS PROPERTY NEXTStep', true",
    "'SPECIFICATION Spec', false",
    "'INVARIANT CHECK_DEADLOCK FALSE', false",
    "'INVARIANT \\* Safe', false",
    "'CONSTANT Name = \"INVARIANT Safe\"', false",
    "'(* (* *) INVARIANT Safe *)', false"
  })
  void knowsWhetherAConfigurationChecksAnything(String config, boolean checks) {
    assertThat(SpecificationFiles.namesARule(config)).isEqualTo(checks);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
