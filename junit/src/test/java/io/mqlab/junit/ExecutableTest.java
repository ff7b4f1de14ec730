package io.mqlab.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutableTest {
  @TempDir Path folder;

  @Test
  void theMostExplicitSettingDecides() throws IOException {
    Path explicit = program("explicit");
    Path property = program("property");
    Path variable = program("variable");
    Path onPath = program("mqlab");
    Map<String, String> both =
        Map.of("MQLAB_EXECUTABLE", variable.toString(), "PATH", folder.toString());

    assertThat(Executable.find(explicit, property.toString(), both)).isEqualTo(explicit);
    assertThat(Executable.find(null, property.toString(), both)).isEqualTo(property);
    assertThat(Executable.find(null, null, both)).isEqualTo(variable);
    assertThat(Executable.find(null, "", Map.of("PATH", "/nowhere:" + folder))).isEqualTo(onPath);
  }

  @Test
  void aWrongSettingIsNamedAndNotPassedOver() throws IOException {
    program("mqlab");

    assertThatThrownBy(
            () -> Executable.find(null, folder.toString(), Map.of("PATH", folder.toString())))
        .hasMessageContainingAll("mqlab.executable", folder.toString(), "no executable file");
  }

  @Test
  void withNoneEveryWayToGiveItIsListed() {
    assertThatThrownBy(() -> Executable.find(null, null, Map.of("PATH", folder.toString())))
        .hasMessageContainingAll("PATH", "mqlab.executable", "MQLAB_EXECUTABLE");
  }

  private Path program(String name) throws IOException {
    return Files.createFile(
        folder.resolve(name),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
